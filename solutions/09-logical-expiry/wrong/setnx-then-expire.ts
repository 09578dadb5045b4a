// Mistake: gives the lock its TTL with a second command.
// Fails: crash
// Reason: The read on {on} at {at} ms came when the row of product {id} was older than freshMs ({freshMs}), and started no refresh. None had run for over lockMs ({lockMs}).
import type { Env, Product } from "cachelab";

export interface ExpiryOptions {
  freshMs: number;
  keepMs: number;
  lockMs: number;
}

interface Entry {
  product: Product;
  freshUntil: number;
}

async function load({ redis, db }: Env, id: number, options: ExpiryOptions): Promise<Product> {
  const product = await db.getProduct(id);
  if (!product) throw new Error(`there is no product ${id}`);
  const entry: Entry = { product, freshUntil: Date.now() + options.freshMs };
  await redis.set(`product:${id}`, JSON.stringify(entry), "PX", options.keepMs);
  return product;
}

async function refresh(env: Env, id: number, options: ExpiryOptions): Promise<void> {
  if (!(await env.redis.setnx(`refreshing:${id}`, "1"))) return;
  await env.redis.pexpire(`refreshing:${id}`, options.lockMs);
  await load(env, id, options);
}

export async function getProduct(env: Env, id: number, options: ExpiryOptions): Promise<Product> {
  const cached = await env.redis.get(`product:${id}`);
  if (cached === null) return load(env, id, options);

  const { product, freshUntil }: Entry = JSON.parse(cached);
  if (Date.now() >= freshUntil) {
    refresh(env, id, options).catch((error) => console.warn(`could not refresh product ${id}`, error));
  }
  return product;
}
