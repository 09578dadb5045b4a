// Mistake: replaces the entry with the new row, and forgets the TTL.
// Fails: first-delete
// Reason: {key} was left with no TTL, or one of over 600 s.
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
    redis.del(key).catch((error: unknown) => console.error(`the second delete of ${key} failed:`, error));
  }, delayMs);
  await redis.set(key, JSON.stringify(row));
}
