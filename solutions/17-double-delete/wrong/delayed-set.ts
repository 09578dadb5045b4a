// Mistake: later caches the row that it wrote, which may be old by then.
// Fails: overlap
// Reason: {delayMs} + 100 ms after the call of {at} ms resolved, {key} held {held} and the database {row}.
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
  const row = await db.updateProduct(id, changes);
  setTimeout(() => {
    redis.set(key, JSON.stringify(row), "EX", 600).catch(console.error);
  }, delayMs);
  await redis.del(key);
}
