// Mistake: reads choose among 32 copies at most.
// Fails: spread
// Reason: With hits that start together, slot {slot} got {count} of one product's {all} commands. Its fair share is 1 in {copies}.
import type { Changes, Env, Product } from "cachelab";

export interface ReplicaOptions {
  /** How many entries hold the row. */
  copies: number;
}

const TTL_SECONDS = 600;

// No braces: a hash tag would put every copy in one slot, and so on one node.
const copyKey = (id: number, copy: number): string => `product:${id}:${copy}`;

export async function getProduct(
  { redis, db }: Env,
  id: number,
  { copies }: ReplicaOptions,
): Promise<Product> {
  const key = copyKey(id, Math.floor(Math.random() * Math.min(copies, 32)));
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
  await Promise.all(keys.map((key) => redis.del(key)));
}
