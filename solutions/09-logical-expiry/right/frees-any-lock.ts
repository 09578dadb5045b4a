// Frees the lock whoever holds it, which costs a query only after a refresh that outlasted lockMs.
import type { Env, Product } from "cachelab";

export interface ExpiryOptions {
  freshMs: number;
  keepMs: number;
  lockMs: number;
}

async function isStale({ redis }: Env, id: number, { freshMs, keepMs }: ExpiryOptions): Promise<boolean> {
  return keepMs - (await redis.pttl(`product:${id}`)) >= freshMs;
}

async function load({ redis, db }: Env, id: number, { keepMs }: ExpiryOptions): Promise<Product> {
  const product = await db.getProduct(id);
  await redis.set(`product:${id}`, JSON.stringify(product), "PX", keepMs);
  return product!;
}

async function refresh(env: Env, id: number, options: ExpiryOptions): Promise<void> {
  try {
    if (await isStale(env, id, options)) await load(env, id, options);
  } catch (error) {
    console.error(error);
  }
  await env.redis.del(`lock:${id}`);
}

export async function getProduct(env: Env, id: number, options: ExpiryOptions): Promise<Product> {
  const cached = await env.redis.get(`product:${id}`);
  if (!cached) return load(env, id, options);
  if (await isStale(env, id, options)) {
    if (await env.redis.set(`lock:${id}`, "1", "PX", options.lockMs, "NX")) void refresh(env, id, options);
  }
  return JSON.parse(cached);
}
