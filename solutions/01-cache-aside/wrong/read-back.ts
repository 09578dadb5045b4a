// Mistake: A miss fills with NX and returns what it reads back.
// Fails: miss
// Reason: The read of product {id} on {on} at {at} ms gave {given}, and the database has {wanted}.
import type { Changes, Env, Product } from "cachelab";

const keyOf = (id: number): string => `product:${id}`;

export async function getProduct(env: Env, id: number): Promise<Product | null> {
  const cached = await env.redis.get(keyOf(id));
  if (cached !== null) return JSON.parse(cached);
  const row = await env.db.getProduct(id);
  if (!row) return null;
  await env.redis.set(keyOf(id), JSON.stringify(row), "EX", 600, "NX");
  return JSON.parse((await env.redis.get(keyOf(id))) ?? "null");
}

export async function updateProduct(env: Env, id: number, changes: Changes): Promise<void> {
  await env.db.updateProduct(id, changes);
  await env.redis.del(keyOf(id));
}
