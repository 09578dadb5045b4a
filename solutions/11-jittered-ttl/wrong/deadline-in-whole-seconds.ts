// Mistake: rounds an absolute deadline down to the second, which can fall before baseSeconds.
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
  const ttlMs = Math.floor(baseSeconds * 1000 * (1 + Math.random() * ratio));
  await redis.set(key, value, "EXAT", Math.floor((Date.now() + ttlMs) / 1000));
}
