// Mistake: stores the time of the load as the deadline.
// Fails: fresh
// Reason: {on} queried product {id} at {at} ms, though it had been loaded at {loadedAt} ms and freshMs is {freshMs}.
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
  const entry: Entry = { product, freshUntil: Date.now() };
  await redis.set(`product:${id}`, JSON.stringify(entry), "PX", options.keepMs);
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
