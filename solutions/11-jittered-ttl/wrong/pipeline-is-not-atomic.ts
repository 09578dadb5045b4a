// Mistake: puts SET and EXPIRE in a pipeline, which saves a round trip but is no transaction.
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
  const ttlMs = Math.floor(baseSeconds * 1000 * (1 + Math.random() * ratio));
  await redis.pipeline().set(key, value).pexpire(key, ttlMs).exec();
}
