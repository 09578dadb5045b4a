// Mistake: takes an item with a full counter for a member, without looking at its other counters.
// Fails: stranger
// Reason: {item} gave false, but removing it gave {value}.
import { hash, type Env } from "cachelab";

type Filter = { key: string; counters: number; hashes: number };

// A script, so that nothing comes between the look and the change.
// A counter at 15 has lost count of its items, so it stays there.
const REMOVE = `
  local function count(at) return redis.call('BITFIELD', KEYS[1], 'GET', 'u4', at)[1] end
  for _, at in ipairs(ARGV) do
    if count(at) == 15 then return 1 end
    if count(at) == 0 then return 0 end
  end
  for _, at in ipairs(ARGV) do
    if count(at) < 15 then redis.call('BITFIELD', KEYS[1], 'INCRBY', 'u4', at, -1) end
  end
  return 1`;

/** "#9" is the tenth counter; a bare 9 would be a bit offset. Each counter is listed once. */
function offsetsOf(item: string, { counters, hashes }: Filter): string[] {
  const offsets = Array.from({ length: hashes }, (_, seed) => `#${hash(item, seed) % counters}`);
  return [...new Set(offsets)];
}

export async function add({ redis }: Env, filter: Filter, item: string): Promise<void> {
  const raises = offsetsOf(item, filter).flatMap((at) => ["INCRBY", "u4", at, 1]);
  // By default 15 + 1 wraps to 0, which would hide every item that shares the counter.
  await redis.call("BITFIELD", filter.key, "OVERFLOW", "SAT", ...raises);
}

export async function remove({ redis }: Env, filter: Filter, item: string): Promise<boolean> {
  return (await redis.eval(REMOVE, 1, filter.key, ...offsetsOf(item, filter))) === 1;
}

export async function mightContain({ redis }: Env, filter: Filter, item: string): Promise<boolean> {
  const reads = offsetsOf(item, filter).flatMap((at) => ["GET", "u4", at]);
  const counts = (await redis.call("BITFIELD_RO", filter.key, ...reads)) as number[];
  return counts.every((count) => count > 0);
}
