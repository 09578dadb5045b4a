// Mistake: nobody handles the promise that finally() returns.
// Fails: failure
// Reason: An unhandled rejection would crash Node: "{error}".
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
  void flight.finally(() => isCurrent() && flights.delete(id));
  return flight;
}

export async function updateProduct({ redis, db }: Env, id: number, changes: Changes): Promise<void> {
  await db.updateProduct(id, changes);
  flights.delete(id);
  await redis.del(`product:${id}`);
}
