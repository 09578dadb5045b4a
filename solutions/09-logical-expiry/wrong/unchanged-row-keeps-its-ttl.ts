// Mistake: leaves the old TTL when a refresh finds the row unchanged.
// Fails: stale
// Reason: The row loaded at {loadedAt} ms was within keepMs, yet the read on {on} at {at} ms took {ms} ms.
import type { Env, Product } from "cachelab";

export interface ExpiryOptions {
  /** How long a row is served without a refresh. */
  freshMs: number;
  /** How long a row may be served at all. */
  keepMs: number;
  /** How long one refresh keeps others from starting. */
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
  const old: Entry | null = JSON.parse((await redis.get(`product:${id}`)) ?? "null");
  const isUnchanged = old?.product.version === product.version;
  if (isUnchanged && (await redis.set(`product:${id}`, JSON.stringify(entry), "KEEPTTL", "XX")))
    return product;
  // The real TTL bounds the staleness when nobody reads, or when every refresh fails.
  // It is a time and not a duration, so a SET that is slow to arrive does not add to it.
  await redis.set(`product:${id}`, JSON.stringify(entry), "PXAT", now + options.keepMs);
  return product;
}

async function refresh(env: Env, id: number, options: ExpiryOptions): Promise<void> {
  // The lock is left to expire. That stops a reader that saw the stale row a moment ago from
  // refreshing it again, and gives a failing database a rest between tries.
  if (!(await env.redis.set(`refreshing:${id}`, "1", "PX", options.lockMs, "NX"))) return;
  await load(env, id, options);
}

export async function getProduct(env: Env, id: number, options: ExpiryOptions): Promise<Product> {
  const cached = await env.redis.get(`product:${id}`);
  if (cached === null) return load(env, id, options);

  const { product, freshUntil }: Entry = JSON.parse(cached);
  if (Date.now() >= freshUntil) {
    // Nobody awaits this, and an unhandled rejection would end the process.
    refresh(env, id, options).catch((error) => console.warn(`could not refresh product ${id}`, error));
  }
  return product;
}
