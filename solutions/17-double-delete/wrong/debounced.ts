// Mistake: cancels the earlier call's timer, so steady updates put the delete off for ever.
// Fails: own-deadline
// Reason: {delayMs} + 100 ms after the call of {at} ms resolved, {key} held {held} and the database {row}.
import type { Changes, Env } from "cachelab";

export interface DoubleDeleteOptions {
  delayMs: number;
}

const timers = new Map<number, NodeJS.Timeout>();

export async function updateProduct(
  { redis, db }: Env,
  id: number,
  changes: Changes,
  { delayMs }: DoubleDeleteOptions,
): Promise<void> {
  const key = `product:${id}`;
  await db.updateProduct(id, changes);
  clearTimeout(timers.get(id));
  const timer = setTimeout(() => {
    redis.del(key).catch((error: unknown) => console.error(`the second delete of ${key} failed:`, error));
  }, delayMs);
  timers.set(id, timer);
  await redis.del(key);
}
