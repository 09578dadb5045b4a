// Mistake: reads with GETDEL, so every second read is a miss.
// Fails: miss
// Reason: At {at} ms {key} was removed or cut short with {seconds} s to live, though nobody was writing that product.
import type { Changes, Env, Product } from "cachelab";

const TTL_SECONDS = 600;

const keyOf = (id: number): string => `product:${id}`;

export async function getProduct({ redis, db }: Env, id: number): Promise<Product | null> {
  const cached = await redis.getdel(keyOf(id));
  if (cached !== null) return JSON.parse(cached);

  const product = await db.getProduct(id);
  if (product) await redis.set(keyOf(id), JSON.stringify(product), "EX", TTL_SECONDS);
  return product;
}

export async function updateProduct({ redis, db }: Env, id: number, changes: Changes): Promise<void> {
  await db.updateProduct(id, changes);
  await redis.del(keyOf(id));
}
