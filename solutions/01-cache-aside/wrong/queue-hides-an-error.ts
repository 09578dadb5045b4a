// Mistake: an update that had to wait for another one on its instance loses its error.
// Fails: failed-write
// Reason: The write failed, but {name} on {on} at {at} ms resolved as if it had worked.
import type { Changes, Env, Product } from "cachelab";

const TTL_SECONDS = 600;

const keyOf = (id: number): string => `product:${id}`;

export async function getProduct({ redis, db }: Env, id: number): Promise<Product | null> {
  const cached = await redis.get(keyOf(id));
  if (cached !== null) return JSON.parse(cached);

  const product = await db.getProduct(id);
  if (product) await redis.set(keyOf(id), JSON.stringify(product), "EX", TTL_SECONDS);
  return product;
}

const queues = new Map<number, Promise<void>>();

export async function updateProduct({ redis, db }: Env, id: number, changes: Changes): Promise<void> {
  async function write(): Promise<void> {
    await db.updateProduct(id, changes);
    await redis.del(keyOf(id));
  }
  const turn =
    queues
      .get(id)
      ?.then(write, write)
      .catch(() => {}) ?? write();
  queues.set(id, turn);
  try {
    await turn;
  } finally {
    if (queues.get(id) === turn) queues.delete(id);
  }
}
