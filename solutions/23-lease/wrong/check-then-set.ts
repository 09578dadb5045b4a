// Mistake: checks the lease and fills in two steps.
// Fails: stalled-reader
// Reason: The read on {on} at {at} ms gave {given}, though the write of {written} had resolved before it began.
import { randomUUID } from "node:crypto";
import type { Changes, Env, Product } from "cachelab";

const TTL_SECONDS = 600;
const LEASE_MS = 5000;

const keysOf = (id: number): [entry: string, lease: string] => [`product:${id}`, `lease:${id}`];

export async function getProduct({ redis, db }: Env, id: number): Promise<Product> {
  const [entry, lease] = keysOf(id);
  const cached = await redis.get(entry);
  if (cached !== null) return JSON.parse(cached);

  const token = randomUUID();
  const isLeased = await redis.set(lease, token, "PX", LEASE_MS, "NX");
  const product = await db.getProduct(id);
  if (!product) throw new Error(`there is no product ${id}`);
  if (isLeased && (await redis.get(lease)) === token)
    await redis.set(entry, JSON.stringify(product), "EX", TTL_SECONDS);
  return product;
}

export async function updateProduct({ redis, db }: Env, id: number, changes: Changes): Promise<void> {
  await db.updateProduct(id, changes);
  await redis.del(...keysOf(id));
}
