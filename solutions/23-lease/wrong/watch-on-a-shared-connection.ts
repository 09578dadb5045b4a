// Mistake: WATCHes on the connection that all calls share, where any EXEC ends every WATCH.
// Fails: same-instance
// Reason: The read on {on} at {at} ms gave {given}, though the write of {written} had resolved before it began.
import type { Changes, Env, Product } from "cachelab";

export async function getProduct({ redis, db }: Env, id: number): Promise<Product | null> {
  const cached = await redis.get(`product:${id}`);
  if (cached) return JSON.parse(cached);
  await redis.watch(`stamp:${id}`);
  const product = await db.getProduct(id);
  await redis.multi().set(`product:${id}`, JSON.stringify(product), "EX", 600).exec();
  return product;
}

export async function updateProduct({ redis, db }: Env, id: number, changes: Changes): Promise<void> {
  await db.updateProduct(id, changes);
  await redis.multi().set(`stamp:${id}`, 1, "EX", 1).del(`product:${id}`).exec();
}
