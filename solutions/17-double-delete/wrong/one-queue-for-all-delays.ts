// Mistake: second deletes run in the order of their calls, so a short delay waits behind a long one.
// Fails: own-deadline
// Reason: {delayMs} + 100 ms after the call of {at} ms resolved, {key} held {held} and the database {row}.
import type { Changes, Env } from "cachelab";

export interface DoubleDeleteOptions {
  delayMs: number;
}

let queue: Promise<unknown> = Promise.resolve();

export async function updateProduct(
  { redis, db }: Env,
  id: number,
  changes: Changes,
  { delayMs }: DoubleDeleteOptions,
): Promise<void> {
  const key = `product:${id}`;
  await db.updateProduct(id, changes);
  // The delay counts from the commit, since a reader can load the old row right up to then.
  const due = new Promise((resolve) => setTimeout(resolve, delayMs));
  queue = Promise.all([queue, due]).then(() => {
    // Nobody awaits this, so an error must end here. The entry's TTL is the last resort.
    redis.del(key).catch((error: unknown) => console.error(`the second delete of ${key} failed:`, error));
  });
  await redis.del(key);
}
