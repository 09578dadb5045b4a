// Mistake: deletes 40 copies at a time, and looks for a failure in the last batch only.
// Fails: failure
// Reason: The read on {on} at {at} ms gave {given}, though the write of {written} had resolved before it began.
import type { Changes, Env, Product } from "cachelab";

export interface ReplicaOptions {
  /** How many entries hold the row. */
  copies: number;
}

const TTL_SECONDS = 600;

const copyKey = (id: number, copy: number): string => `product:${id}:${copy}`;

export async function getProduct(
  { redis, db }: Env,
  id: number,
  { copies }: ReplicaOptions,
): Promise<Product> {
  const key = copyKey(id, Math.floor(Math.random() * copies));
  const cached = await redis.get(key);
  if (cached !== null) return JSON.parse(cached);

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
  while (keys.length > 40) await Promise.allSettled(keys.splice(0, 40).map((key) => redis.del(key)));
  await Promise.all(keys.map((key) => redis.del(key)));
}
