// Mistake: takes the jitter from the time, which is the same for keys set together.
// Fails: spread
// Reason: Each tenth of the range from {from} s to {to} s should get about {expected} keys. They got {counts}.
import type { Env } from "cachelab";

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
  const ttlMs = Math.floor(baseSeconds * 1000 * (1 + ((Date.now() % 1000) / 1000) * ratio));
  await redis.set(key, value, "PX", ttlMs);
}
