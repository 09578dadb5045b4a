// Mistake: drops a local bucket when it refuses, so the next call finds a full one.
// Fails: local
// Reason: From {from} ms to {to} ms, the tokens given for {name} came to {given}. The bucket (capacity {capacity}, {perSecond} a second) had at most {most} to give.
import type { Env } from "cachelab";

export interface Limit {
  capacity: number;
  perSecond: number;
  instances: number;
}

const TAKE = `
  local capacity, perSecond = tonumber(ARGV[1]), tonumber(ARGV[2])
  local time = redis.call("TIME")
  local now = time[1] + time[2] / 1e6
  local saved = redis.call("HMGET", KEYS[1], "tokens", "at")
  local tokens = math.min(capacity, (saved[1] or capacity) + (now - (saved[2] or now)) * perSecond)
  local taken = tokens >= 1 and 1 or 0
  redis.call("HSET", KEYS[1], "tokens", tokens - taken, "at", now)
  redis.call("PEXPIRE", KEYS[1], math.ceil((capacity - tokens + taken) / perSecond * 1000))
  return taken`;

const localBuckets = new Map<string, { tokens: number; at: number }>();

function takeLocally(name: string, { capacity, perSecond, instances }: Limit): boolean {
  const now = Date.now() / 1000;
  const share = capacity / instances;
  const saved = localBuckets.get(name) ?? { tokens: share, at: now };
  const tokens = Math.min(share, saved.tokens + ((now - saved.at) * perSecond) / instances);
  const isTaken = tokens >= 1;
  localBuckets.set(name, { tokens: isTaken ? tokens - 1 : tokens, at: now });
  if (!isTaken) localBuckets.delete(name);
  return isTaken;
}

export async function tryTake({ redis }: Env, name: string, limit: Limit): Promise<boolean> {
  try {
    return (await redis.eval(TAKE, 1, `bucket:${name}`, limit.capacity, limit.perSecond)) === 1;
  } catch {
    return takeLocally(name, limit);
  }
}
