// Mistake: gives up on a product after five failed refreshes in a row.
// Fails: failure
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
  const now = Date.now();
  const entry: Entry = { product, freshUntil: now + options.freshMs };
  await redis.set(`product:${id}`, JSON.stringify(entry), "PXAT", now + options.keepMs);
  return product;
}

const failuresOf = new Map<number, number>();

async function refresh(env: Env, id: number, options: ExpiryOptions): Promise<void> {
  const failures = failuresOf.get(id) ?? 0;
  if (failures >= 5) return;
  if (!(await env.redis.set(`refreshing:${id}`, "1", "PX", options.lockMs, "NX"))) return;
  failuresOf.set(id, failures + 1);
  await load(env, id, options);
  failuresOf.delete(id);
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
