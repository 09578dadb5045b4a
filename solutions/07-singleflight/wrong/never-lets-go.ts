// Mistake: keeps a load that succeeded, which makes a local cache with no expiry.
// Fails: other-instance
// Reason: The read on {on} at {at} ms gave {given}, though the write of {written} had resolved before it began.
import type { Changes, Env, Product } from "cachelab";

const TTL_SECONDS = 600;

const flights = new Map<number, Promise<Product | null>>();

async function load({ redis, db }: Env, id: number, isCurrent: () => boolean): Promise<Product | null> {
  const cached = await redis.get(`product:${id}`);
  if (cached !== null) return JSON.parse(cached);

  const product = await db.getProduct(id);
  if (product && isCurrent()) await redis.set(`product:${id}`, JSON.stringify(product), "EX", TTL_SECONDS);
  return product;
}

export async function getProduct(env: Env, id: number): Promise<Product | null> {
  const running = flights.get(id);
  if (running) return running;

  const isCurrent = (): boolean => flights.get(id) === flight;
  const flight: Promise<Product | null> = load(env, id, isCurrent);
  flights.set(id, flight);
  try {
    return await flight;
  } catch (error) {
    if (isCurrent()) flights.delete(id);
    throw error;
  }
}

export async function updateProduct({ redis, db }: Env, id: number, changes: Changes): Promise<void> {
  await db.updateProduct(id, changes);
  flights.delete(id);
  await redis.del(`product:${id}`);
}
