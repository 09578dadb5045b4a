// Mistake: cuts the ratio down to a whole percentage.
// Fails: spread-shared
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
  const ttlMs = Math.floor(baseSeconds * 1000 * (1 + (Math.random() * Math.floor(ratio * 100)) / 100));
  await redis.set(key, value, "PX", ttlMs);
}
