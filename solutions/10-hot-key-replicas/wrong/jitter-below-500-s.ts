// Mistake: takes up to 115 s off each TTL, so a few copies are loaded twice in the first 500 s.
// Fails: reads
// Reason: Reads of product {id} caused {length} queries within 500 s, and `copies` is {copies}.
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
  await redis.set(key, JSON.stringify(product), "EX", TTL_SECONDS - Math.floor(Math.random() * 116));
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
  await Promise.all(keys.map((key) => redis.del(key)));
}
