// Mistake: never adds more than five minutes, however wide the range.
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
  const ttlMs = Math.floor(1000 * (baseSeconds + Math.random() * Math.min(baseSeconds * ratio, 300)));
  await redis.set(key, value, "PX", ttlMs);
}
