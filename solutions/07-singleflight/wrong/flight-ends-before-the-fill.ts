// Mistake: lets go of the load before the row is in Redis.
// Fails: any-moment
// Reason: Reads of id {id} that overlapped on {on} caused a query at {first} ms and another at {second} ms, with no update of it in between.
import type { Changes, Env, Product } from "cachelab";

const loads: Record<number, Promise<Product | null> | undefined> = {};

async function loadAndFill({ redis, db }: Env, id: number): Promise<Product | null> {
  try {
    const product = await db.getProduct(id);
    void redis.setex(`product:${id}`, product ? 600 : 30, JSON.stringify(product));
    return product;
  } finally {
    delete loads[id];
  }
}

export async function getProduct(env: Env, id: number): Promise<Product | null> {
  const cached = await env.redis.get(`product:${id}`);
  return cached === null ? (loads[id] ??= loadAndFill(env, id)) : JSON.parse(cached);
}

export async function updateProduct({ redis, db }: Env, id: number, changes: Changes): Promise<void> {
  await db.updateProduct(id, changes);
  await Promise.allSettled([loads[id]]);
  await redis.unlink(`product:${id}`);
}
