// Mistake: the second delete looks only for the row that this call replaced.
// Fails: second-delete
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
  const { version } = await db.updateProduct(id, changes);
  setTimeout(() => {
    redis
      .get(key)
      .then((cached) => (cached && JSON.parse(cached).version === version - 1 ? redis.del(key) : 0))
      .catch((error: unknown) => console.error(`the second delete of ${key} failed:`, error));
  }, delayMs);
  await redis.del(key);
}
