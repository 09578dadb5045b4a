// Mistake: a failed write is tried again, and a second failure is dropped.
// Fails: failed-write
// Reason: The write failed, but {name} on {on} at {at} ms resolved as if it had worked.
import type { Changes, Env, Product } from "cachelab";

const TTL_SECONDS = 600;

const keyOf = (id: number): string => `product:${id}`;

export async function getProduct({ redis, db }: Env, id: number): Promise<Product | null> {
  const cached = await redis.get(keyOf(id));
  if (cached !== null) return JSON.parse(cached);

  const product = await db.getProduct(id);
  // The TTL bounds the damage of any race that leaves an old row here.
  if (product) await redis.set(keyOf(id), JSON.stringify(product), "EX", TTL_SECONDS);
  return product;
}

export async function updateProduct({ redis, db }: Env, id: number, changes: Changes): Promise<void> {
  // Write first: a delete before the write lets a reader put the old row straight back.
  const write = (): Promise<Product> => db.updateProduct(id, changes);
  await write().catch(() => write().catch(() => undefined));
  // Delete, not set: two writers' SETs can land in either order, and two DELs mean the same in both.
  await redis.del(keyOf(id));
}
