// Mistake: takes a price of 0 for no change.
// Fails: fresh
// Reason: The read on {on} at {at} ms gave {given}, though the write of {written} had resolved before it began.
import type { Changes, Env, Product } from "cachelab";

const TTL_SECONDS = 600;

const keyOf = (id: number): string => `product:${id}`;

export async function getProduct({ redis, db }: Env, id: number): Promise<Product | null> {
  const cached = await redis.get(keyOf(id));
  if (cached !== null) return JSON.parse(cached);

  const product = await db.getProduct(id);
  if (product) await redis.set(keyOf(id), JSON.stringify(product), "EX", TTL_SECONDS);
  return product;
}

export async function updateProduct({ redis, db }: Env, id: number, changes: Changes): Promise<void> {
  await db.updateProduct(id, changes);
  if (changes.price || changes.name) await redis.del(keyOf(id));
}
