// Mistake: stores four decimals, so a slow bucket that is asked often never refills.
// Fails: refill
// Reason: The call for {name} on {on} at {at} ms was refused, though its bucket (capacity {capacity}, {perSecond} a second) should have held at least {tokens}.
import type { Env } from "cachelab";

export interface Limit {
  /** The most tokens that the bucket holds: the largest burst. */
  capacity: number;
  /** How fast tokens come back: the lasting rate. */
  perSecond: number;
  /** How many instances share the limit. */
  instances: number;
}

// Redis's own clock, because a caller's timestamp can be old by the time it arrives.
// The key lives until the bucket would be full, so a missing key means a full bucket.
const TAKE = `
  local capacity, perSecond = tonumber(ARGV[1]), tonumber(ARGV[2])
  local time = redis.call("TIME")
  local now = time[1] + time[2] / 1e6
  local saved = redis.call("HMGET", KEYS[1], "tokens", "at")
  local tokens = math.min(capacity, (saved[1] or capacity) + (now - (saved[2] or now)) * perSecond)
  local taken = tokens >= 1 and 1 or 0
  redis.call("HSET", KEYS[1], "tokens", string.format("%.4f", tokens - taken), "at", now)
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
    return (await redis.eval(TAKE, 1, `bucket:${name}`, limit.capacity, limit.perSecond)) === 1;
  } catch {
    // Letting everyone in would flood the database, and refusing everyone would close the shop.
    return takeLocally(name, limit);
  }
}
