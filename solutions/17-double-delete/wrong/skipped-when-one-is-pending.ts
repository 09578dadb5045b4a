// Mistake: relies on an earlier call's timer, which fires too soon for this one.
// Fails: own-deadline
// Reason: {delayMs} + 100 ms after the call of {at} ms resolved, {key} held {held} and the database {row}.
import type { Changes, Env } from "cachelab";

export interface DoubleDeleteOptions {
  delayMs: number;
}

const pending = new Set<number>();

export async function updateProduct(
  { redis, db }: Env,
  id: number,
  changes: Changes,
  { delayMs }: DoubleDeleteOptions,
): Promise<void> {
  const key = `product:${id}`;
  await db.updateProduct(id, changes);
  await redis.del(key);
  if (pending.has(id)) return;
  pending.add(id);
  setTimeout(() => {
    pending.delete(id);
    redis.del(key).catch((error: unknown) => console.error(`the second delete of ${key} failed:`, error));
  }, delayMs);
}
