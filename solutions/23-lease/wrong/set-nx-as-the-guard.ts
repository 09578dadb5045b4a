// Mistake: fills with SET NX, which succeeds just when an update has deleted the entry.
// Fails: interleaving
// Reason: The read on {on} at {at} ms gave {given}, though the write of {written} had resolved before it began.
import type { Changes, Env, Product } from "cachelab";

const TTL_SECONDS = 600;

const keysOf = (id: number): [entry: string, lease: string] => [`product:${id}`, `lease:${id}`];

export async function getProduct({ redis, db }: Env, id: number): Promise<Product> {
  const [entry] = keysOf(id);
  const cached = await redis.get(entry);
  if (cached !== null) return JSON.parse(cached);

  const product = await db.getProduct(id);
  if (!product) throw new Error(`there is no product ${id}`);
  await redis.set(entry, JSON.stringify(product), "EX", TTL_SECONDS, "NX");
  return product;
}

export async function updateProduct({ redis, db }: Env, id: number, changes: Changes): Promise<void> {
  await db.updateProduct(id, changes);
  await redis.del(...keysOf(id));
}
