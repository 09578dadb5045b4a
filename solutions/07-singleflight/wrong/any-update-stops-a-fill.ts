// Mistake: one counter of updates serves all ids, so an update of one stops the fill of another.
// Fails: cached
// Reason: The read on {on} at {at} ms was a miss, and left nothing under {key}.
import type { Changes, Env, Product } from "cachelab";

const TTL_SECONDS = 600;

let updates = 0;
const flights = new Map<number, Promise<Product | null>>();

// The GET and the fill are part of the flight, so no caller can fall between a miss and the map.
async function load({ redis, db }: Env, id: number, isCurrent: () => boolean): Promise<Product | null> {
  const cached = await redis.get(`product:${id}`);
  if (cached !== null) return JSON.parse(cached);

  const before = updates;
  const product = await db.getProduct(id);
  // An update may have overtaken this load, and then its row is too old to cache.
  if (product && isCurrent() && updates === before)
    await redis.set(`product:${id}`, JSON.stringify(product), "EX", TTL_SECONDS);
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
  } finally {
    // After an update, the map may hold a newer flight.
    if (isCurrent()) flights.delete(id);
  }
}

export async function updateProduct({ redis, db }: Env, id: number, changes: Changes): Promise<void> {
  await db.updateProduct(id, changes);
  updates++;
  // Before the DEL: a fill sent while the DEL is on its way would land after it.
  flights.delete(id);
  await redis.del(`product:${id}`);
}
