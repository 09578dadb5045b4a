// Mistake: stops waiting for the first delete after a second.
// Fails: first-delete
// Reason: When the call of {at} ms resolved, {key} held {held} and the database {row}.
import type { Changes, Env } from "cachelab";

export interface DoubleDeleteOptions {
  delayMs: number;
}

export async function updateProduct(
  { redis, db }: Env,
  id: number,
  changes: Changes,
  { delayMs }: DoubleDeleteOptions,
): Promise<void> {
  const key = `product:${id}`;
  await db.updateProduct(id, changes);
  // The delay counts from the commit, since a reader can load the old row right up to then.
  setTimeout(() => {
    // Nobody awaits this, so an error must end here. The entry's TTL is the last resort.
    redis.del(key).catch((error: unknown) => console.error(`the second delete of ${key} failed:`, error));
  }, delayMs);
  await Promise.race([redis.del(key), new Promise((resolve) => setTimeout(resolve, 1000))]);
}
