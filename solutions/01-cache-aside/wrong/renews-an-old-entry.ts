// Mistake: a hit in the entry's last minute renews it, so a popular row is never loaded afresh.
// Fails: hit
// Reason: The hit on {on} at {at} ms extended the life of {key}, so a popular row might never be loaded again.
import type { Changes, Env, Product } from "cachelab";

const TTL_SECONDS = 600;

const keyOf = (id: number): string => `product:${id}`;

export async function getProduct({ redis, db }: Env, id: number): Promise<Product | null> {
  const cached = await redis.get(keyOf(id));
  if (cached !== null) {
    if ((await redis.ttl(keyOf(id))) < 60) await redis.expire(keyOf(id), TTL_SECONDS);
    return JSON.parse(cached);
  }

  const product = await db.getProduct(id);
  // The TTL bounds the damage of any race that leaves an old row here.
  if (product) await redis.set(keyOf(id), JSON.stringify(product), "EX", TTL_SECONDS);
  return product;
}

export async function updateProduct({ redis, db }: Env, id: number, changes: Changes): Promise<void> {
  // Write first: a delete before the write lets a reader put the old row straight back.
  await db.updateProduct(id, changes);
  // Delete, not set: two writers' SETs can land in either order, and two DELs mean the same in both.
  await redis.del(keyOf(id));
}
