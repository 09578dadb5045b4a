// Mistake: a load does not renew the generation, which takes the entry with it when it expires.
// Fails: cached
// Reason: The read on {on} at {at} ms loaded product {id} with nothing else running, in a query of {queryMs} ms. Only {seconds} s later, {other} queried it again.
import type { Changes, Env, Product } from "cachelab";

export async function getProduct({ redis, db }: Env, id: number): Promise<Product | null> {
  const fresh = crypto.randomUUID();
  const generation = (await redis.set(`generation:${id}`, fresh, "EX", 3600, "NX", "GET")) ?? fresh;
  const key = `product:${id}:${generation}`;
  const cached = await redis.get(key);
  if (cached) return JSON.parse(cached);
  const product = await db.getProduct(id);
  await redis.set(key, JSON.stringify(product), "EX", 600);
  return product;
}

export async function updateProduct({ redis, db }: Env, id: number, changes: Changes): Promise<void> {
  await db.updateProduct(id, changes);
  await redis.del(`generation:${id}`);
}
