// Mistake: deletes before the write, and takes a delayMs of 0 for a missing one.
// Fails: second-delete
// Reason: {delayMs} + 100 ms after the call of {at} ms resolved, {key} held {held} and the database {row}.
import { setTimeout as wait } from "node:timers/promises";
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
  await redis.del(key);
  await db.updateProduct(id, changes);
  wait(delayMs || 500)
    .then(() => redis.unlink(key))
    .catch(console.error);
}
