// Mistake: KEYS would list the copies on one node only.
// Fails: cluster
// Reason: On a cluster, {command} finds the keys of one node only.
import type { Changes, Env, Product } from "cachelab";

export interface ReplicaOptions {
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

export async function updateProduct({ redis, db }: Env, id: number, changes: Changes): Promise<void> {
  await db.updateProduct(id, changes);
  const keys = await redis.keys(`product:${id}:*`);
  await Promise.all(keys.map((key) => redis.del(key)));
}
