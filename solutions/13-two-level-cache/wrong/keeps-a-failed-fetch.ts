// Mistake: shares a fetch between reads, and goes on sharing it after it has failed.
// Fails: levels
// Reason: The read on {on} at {at} ms rejected, though the database was working: {error}
import type { Changes, Env, Product } from "cachelab";

export interface LocalOptions {
  maxEntries: number;
  localMs: number;
}

interface Copy {
  product: Product;
  expiresAt: number;
}

const TTL_MS = 600_000;
const CHANNEL = "product-changed";

const copies = new Map<number, Copy>();
const fetches = new Map<number, Promise<Copy>>();
let options: LocalOptions;

function forget(id: number): void {
  copies.delete(id);
  fetches.delete(id);
}

function keep(id: number, copy: Copy): void {
  copies.delete(id);
  copies.set(id, copy);
  const [oldest] = copies.keys();
  if (copies.size > options.maxEntries) copies.delete(oldest);
}

async function fetchCopy({ redis, db }: Env, id: number): Promise<Copy> {
  const key = `product:${id}`;
  const askedAt = Date.now();
  const replies = await redis
    .multi()
    .get(key)
    .pttl(key)
    .exec()
    .catch(() => null);
  const [cached, ttlMs] = (replies ?? []).map(([, reply]) => reply) as [string?, number?];
  if (cached) return { product: JSON.parse(cached), expiresAt: askedAt + Math.min(options.localMs, ttlMs!) };

  const product = await db.getProduct(id);
  if (!product) throw new Error(`there is no product ${id}`);
  await redis.set(key, JSON.stringify(product), "PX", TTL_MS).catch(() => {});
  return { product, expiresAt: askedAt + Math.min(options.localMs, TTL_MS) };
}

export async function start({ redis }: Env, given: LocalOptions): Promise<void> {
  options = given;
  const subscriber = redis.duplicate();
  subscriber.on("message", (_channel, id) => forget(Number(id)));
  subscriber.on("ready", () => {
    copies.clear();
    fetches.clear();
  });
  await subscriber.subscribe(CHANNEL);
}

export async function getProduct(env: Env, id: number): Promise<Product> {
  const copy = copies.get(id);
  if (copy && Date.now() < copy.expiresAt) {
    keep(id, copy);
    return copy.product;
  }

  const fetching = fetches.get(id) ?? fetchCopy(env, id);
  fetches.set(id, fetching);
  const fetched = await fetching;
  if (fetches.get(id) === fetching) {
    keep(id, fetched);
    fetches.delete(id);
  }
  return fetched.product;
}

export async function updateProduct({ redis, db }: Env, id: number, changes: Changes): Promise<void> {
  await db.updateProduct(id, changes);
  await redis.del(`product:${id}`);
  forget(id);
  await redis.publish(CHANNEL, String(id));
}
