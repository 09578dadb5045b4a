// Mistake: an update shares the deletes of an earlier one, which may have run before its write.
// Fails: two-updates
// Reason: The read on {on} at {at} ms gave {given}, though the write of {written} had resolved before it began.
import type { Changes, Env, Product } from "cachelab";

export interface ReplicaOptions {
  /** How many entries hold the row. */
  copies: number;
}

const TTL_SECONDS = 600;

const clearing = new Map<number, Promise<unknown>>();

// No braces: a hash tag would put every copy in one slot, and so on one node.
const copyKey = (id: number, copy: number): string => `product:${id}:${copy}`;

export async function getProduct(
  { redis, db }: Env,
  id: number,
  { copies }: ReplicaOptions,
): Promise<Product> {
  const key = copyKey(id, Math.floor(Math.random() * copies));
  const cached = await redis.get(key);
  if (cached !== null) return JSON.parse(cached);

  // From the database, because another copy may be one that an update has yet to delete.
  const product = await db.getProduct(id);
  if (!product) throw new Error(`there is no product ${id}`);
  await redis.set(key, JSON.stringify(product), "EX", TTL_SECONDS);
  return product;
}

export async function updateProduct(
  { redis, db }: Env,
  id: number,
  changes: Changes,
  { copies }: ReplicaOptions,
): Promise<void> {
  await db.updateProduct(id, changes);
  const keys = Array.from({ length: copies }, (_, copy) => copyKey(id, copy));
  // A command each, because a cluster refuses one that spans slots.
  const deletes = clearing.get(id) ?? Promise.all(keys.map((key) => redis.del(key)));
  clearing.set(id, deletes);
  await deletes.finally(() => clearing.delete(id));
}
