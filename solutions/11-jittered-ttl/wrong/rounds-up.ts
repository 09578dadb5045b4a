// Mistake: rounds up to whole seconds, past the end of a short range.
// Fails: range
// Reason: {key} lives {seconds} s. With baseSeconds {from} and ratio {ratio}, it must live between {from} and {to} s.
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
  const ttlMs = 1000 * Math.ceil(baseSeconds * (1 + Math.random() * ratio));
  await redis.set(key, value, "PX", ttlMs);
}
