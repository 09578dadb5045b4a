// Mistake: uses NX, so an old value and its TTL stay.
// Fails: value
// Reason: When the call on {on} at {at} ms resolved, {key} held {held}, not {value}.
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
  await redis.set(key, value, "PX", ttlMs, "NX");
}
