// Mistake: sleeps inside the call.
// Fails: no-wait
// Reason: With delayMs {delayMs}, the call at {at} ms kept its caller waiting for {ms} ms.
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
  await redis.del(key);
  await new Promise((resolve) => setTimeout(resolve, delayMs));
  await redis.del(key);
}
