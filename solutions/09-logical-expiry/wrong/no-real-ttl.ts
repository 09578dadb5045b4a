// Mistake: the entry never expires, so a quiet product can be any age.
// Fails: keep
// Reason: At {at} ms {key} had no TTL. A crash there would leave it for ever.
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
  await redis.set(`product:${id}`, JSON.stringify(entry));
  return product;
}

async function refresh(env: Env, id: number, options: ExpiryOptions): Promise<void> {
  if (!(await env.redis.set(`refreshing:${id}`, "1", "PX", options.lockMs, "NX"))) return;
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
