// Mistake: leaves the old entry in place until the delay is over.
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
  setTimeout(() => {
    redis.del(key).catch((error: unknown) => console.error(`the second delete of ${key} failed:`, error));
  }, delayMs);
}
