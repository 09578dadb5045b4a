// Waits 40 ms for Redis at most, and drops a local bucket once Redis answers, so each outage begins with a full one.
import { sleep, type Env } from "cachelab";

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
  return isTaken;
}

export async function tryTake({ redis }: Env, name: string, limit: Limit): Promise<boolean> {
  try {
    const reply = redis.eval(TAKE, 1, `bucket:${name}`, limit.capacity, limit.perSecond);
    const taken = await Promise.race([reply, sleep(40).then(() => Promise.reject(new Error("no answer")))]);
    localBuckets.delete(name);
    return taken === 1;
  } catch {
    return takeLocally(name, limit);
  }
}
