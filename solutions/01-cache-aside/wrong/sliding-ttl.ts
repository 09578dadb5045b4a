// Mistake: renews the TTL on every hit, so a popular stale row never expires.
// Fails: hit
// Reason: The hit on {on} at {at} ms extended the life of {key}, so a popular row might never be loaded again.
import type { Changes, Env, Product } from "cachelab";

const TTL_SECONDS = 600;

const keyOf = (id: number): string => `product:${id}`;

export async function getProduct({ redis, db }: Env, id: number): Promise<Product | null> {
  const cached = await redis.getex(keyOf(id), "EX", TTL_SECONDS);
  if (cached !== null) return JSON.parse(cached);

  const product = await db.getProduct(id);
  if (product) await redis.set(keyOf(id), JSON.stringify(product), "EX", TTL_SECONDS);
  return product;
}

export async function updateProduct({ redis, db }: Env, id: number, changes: Changes): Promise<void> {
  await db.updateProduct(id, changes);
  await redis.del(keyOf(id));
}
