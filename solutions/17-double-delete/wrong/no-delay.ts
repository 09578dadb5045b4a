// Mistake: deletes twice in a row, before the slow reader has filled.
// Fails: second-delete
// Reason: {delayMs} + 100 ms after the call of {at} ms resolved, {key} held {held} and the database {row}.
import type { Changes, Env } from "cachelab";

export interface DoubleDeleteOptions {
  delayMs: number;
}

export async function updateProduct({ redis, db }: Env, id: number, changes: Changes): Promise<void> {
  const key = `product:${id}`;
  await db.updateProduct(id, changes);
  setTimeout(() => {
    redis.del(key).catch((error: unknown) => console.error(`the second delete of ${key} failed:`, error));
  }, 0);
  await redis.del(key);
}
