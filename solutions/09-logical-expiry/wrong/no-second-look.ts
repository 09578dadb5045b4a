// Mistake: frees the lock, and the next holder does not look whether the row is still stale.
// Fails: interleaving
// Reason: {other} queried product {id} at {otherAt} ms to replace an older row, and {on} queried it too at {at} ms, within lockMs ({lockMs}).
import { randomUUID } from "node:crypto";
import type { Env, Product } from "cachelab";

export interface ExpiryOptions {
  freshMs: number;
  keepMs: number;
  lockMs: number;
}

const UNLOCK = `if redis.call("GET", KEYS[1]) == ARGV[1] then return redis.call("DEL", KEYS[1]) end`;

async function isStale({ redis }: Env, id: number, { freshMs, keepMs }: ExpiryOptions): Promise<boolean> {
  return keepMs - (await redis.pttl(`product:${id}`)) >= freshMs;
}

async function load({ redis, db }: Env, id: number, { keepMs }: ExpiryOptions): Promise<Product> {
  const product = await db.getProduct(id);
  await redis.set(`product:${id}`, JSON.stringify(product), "PX", keepMs);
  return product!;
}

async function refresh(env: Env, id: number, options: ExpiryOptions, token: string): Promise<void> {
  try {
    await load(env, id, options);
  } catch (error) {
    console.error(error);
  }
  await env.redis.eval(UNLOCK, 1, `lock:${id}`, token);
}

export async function getProduct(env: Env, id: number, options: ExpiryOptions): Promise<Product> {
  const cached = await env.redis.get(`product:${id}`);
  if (!cached) return load(env, id, options);
  if (await isStale(env, id, options)) {
    const token = randomUUID();
    if (await env.redis.set(`lock:${id}`, token, "PX", options.lockMs, "NX"))
      void refresh(env, id, options, token);
  }
  return JSON.parse(cached);
}
