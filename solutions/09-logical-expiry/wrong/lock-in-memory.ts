// Mistake: each instance refreshes for itself.
// Fails: slow-refresh
// Reason: {other} queried product {id} at {otherAt} ms to replace an older row, and {on} queried it too at {at} ms, within lockMs ({lockMs}).
import type { Env, Product } from "cachelab";

export interface ExpiryOptions {
  freshMs: number;
  keepMs: number;
  lockMs: number;
}

const refreshing = new Set<number>();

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
  if (refreshing.has(id)) return;
  refreshing.add(id);
  await load(env, id, options).finally(() => refreshing.delete(id));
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
