// Mistake: hides a failed write from the caller.
// Fails: failed-write
// Reason: The write failed, but {name} on {on} at {at} ms resolved as if it had worked.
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
  await db.updateProduct(id, changes).catch(console.error);
  setTimeout(() => {
    redis.del(key).catch((error: unknown) => console.error(`the second delete of ${key} failed:`, error));
  }, delayMs);
  await redis.del(key);
}
