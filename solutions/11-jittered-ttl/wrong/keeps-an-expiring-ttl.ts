// Mistake: counts on an old entry to lend its TTL, though it may just have expired.
// Fails: always-ttl
// Reason: At {at} ms {key} had no TTL. A crash there would leave it for ever.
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
  // Redis takes whole numbers only. Milliseconds keep some jitter even when the range is under a second.
  const ttlMs = Math.floor(baseSeconds * 1000 * (1 + Math.random() * ratio));
  if ((await redis.pttl(key)) >= 0) await redis.set(key, value, "KEEPTTL");
  await redis.set(key, value, "PX", ttlMs);
}
