// Mistake: draws one number when the module loads, and uses it for every key.
// Fails: spread
// Reason: Each tenth of the range from {from} s to {to} s should get about {expected} keys. They got {counts}.
import type { Env } from "cachelab";

const fraction = Math.random();

export interface JitterOptions {
  baseSeconds: number;
  ratio: number;
}

export async function setWithJitter(
  { redis }: Env,
  key: string,
  value: string,
  { baseSeconds, ratio }: JitterOptions,
): Promise<void> {
  const ttlMs = Math.floor(baseSeconds * 1000 * (1 + fraction * ratio));
  await redis.set(key, value, "PX", ttlMs);
}
