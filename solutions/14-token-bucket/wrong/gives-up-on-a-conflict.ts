// Mistake: refuses when another instance got in first, though tokens are left.
// Fails: shared
// Reason: The call for {name} on {on} at {at} ms was refused, though its bucket (capacity {capacity}, {perSecond} a second) should have held at least {tokens}.
import type { Env } from "cachelab";

export interface Limit {
  capacity: number;
  perSecond: number;
  instances: number;
}

let turn: Promise<unknown> = Promise.resolve();

async function takeShared(
  redis: Env["redis"],
  key: string,
  { capacity, perSecond }: Limit,
): Promise<boolean> {
  for (;;) {
    await redis.watch(key);
    const saved = await redis.get(key);
    const now = Date.now();
    const [before, at] = saved ? JSON.parse(saved) : [capacity, now];
    const tokens = Math.min(capacity, before + ((now - at) * perSecond) / 1000);
    if (tokens < 1) {
      await redis.unwatch();
      return false;
    }
    const seconds = Math.ceil((capacity - tokens + 1) / perSecond) + 1;
    if (
      await redis
        .multi()
        .set(key, JSON.stringify([tokens - 1, now]), "EX", seconds)
        .exec()
    )
      return true;
    if (tokens >= 1) return false;
  }
}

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
    const taking = turn.then(() => takeShared(redis, `limit:${name}`, limit));
    turn = taking.catch(() => {});
    return await taking;
  } catch {
    return takeLocally(name, limit);
  }
}
