// Mistake: a failed load empties the whole map.
// Fails: other-ids
// Reason: Reads of id {id} that overlapped on {on} caused a query at {first} ms and another at {second} ms, with no update of it in between.
import type { Changes, Env, Product } from "cachelab";

const TTL_SECONDS = 600;

const flights = new Map<number, Promise<Product | null>>();

// The GET and the fill are part of the flight, so no caller can fall between a miss and the map.
async function load({ redis, db }: Env, id: number, isCurrent: () => boolean): Promise<Product | null> {
  const cached = await redis.get(`product:${id}`);
  if (cached !== null) return JSON.parse(cached);

  const product = await db.getProduct(id);
  // An update may have overtaken this load, and then its row is too old to cache.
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
    flights.clear();
    throw error;
  } finally {
    // After an update, the map may hold a newer flight.
    if (isCurrent()) flights.delete(id);
  }
}

export async function updateProduct({ redis, db }: Env, id: number, changes: Changes): Promise<void> {
  await db.updateProduct(id, changes);
  // Before the DEL: a fill sent while the DEL is on its way would land after it.
  flights.delete(id);
  await redis.del(`product:${id}`);
}
