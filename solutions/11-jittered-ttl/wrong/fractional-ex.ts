// Mistake: gives EX a fraction, which Redis refuses.
// Fails: value
// Reason: The call of {name} on {on} at {at} ms rejected, though no query or command had failed: {error}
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
  const seconds = baseSeconds * (1 + Math.random() * ratio);
  await redis.set(key, value, "EX", seconds);
}
