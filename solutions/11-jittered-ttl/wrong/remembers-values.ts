// Mistake: skips a value that this instance has set before, though the key may have changed since.
// Fails: value
// Reason: {key} held no string when the call on {on} at {at} ms resolved.
import type { Env } from "cachelab";

export interface JitterOptions {
  baseSeconds: number;
  ratio: number;
}

const lastSet = new Map<string, string>();

export async function setWithJitter(
  { redis }: Env,
  key: string,
  value: string,
  { baseSeconds, ratio }: JitterOptions,
): Promise<void> {
  if (lastSet.get(key) === value) return;
  lastSet.set(key, value);
  const ttlMs = Math.floor(baseSeconds * 1000 * (1 + Math.random() * ratio));
  await redis.set(key, value, "PX", ttlMs);
}
