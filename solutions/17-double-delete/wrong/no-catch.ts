// Mistake: lets a failed second delete become an unhandled rejection.
// Fails: failed-delete
// Reason: An unhandled rejection would crash Node: "{error}".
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
    void redis.del(key);
  }, delayMs);
  await redis.del(key);
}
