// Mistake: reads which counters are full and then raises the rest, so two adds at 14 wrap to 0.
// Fails: overlap
// Reason: {item} gave false on {on} at {at} ms, though its adds outnumbered its removes by {held}: a false negative.
import { hash, type Env } from "cachelab";

type Filter = { key: string; counters: number; hashes: number };

// A script, so that nothing comes between the look and the change.
// A counter at 15 has lost count of its items, so it stays there.
const REMOVE = `
  local function count(at) return redis.call('BITFIELD', KEYS[1], 'GET', 'u4', at)[1] end
  for _, at in ipairs(ARGV) do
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
  const offsets = offsetsOf(item, filter);
  const reads = offsets.flatMap((at) => ["GET", "u4", at]);
  const counts = (await redis.call("BITFIELD_RO", filter.key, ...reads)) as number[];
  const raises = offsets.flatMap((at, index) => (counts[index] < 15 ? ["INCRBY", "u4", at, 1] : []));
  await redis.call("BITFIELD", filter.key, ...raises);
}

export async function remove({ redis }: Env, filter: Filter, item: string): Promise<boolean> {
  return (await redis.eval(REMOVE, 1, filter.key, ...offsetsOf(item, filter))) === 1;
}

export async function mightContain({ redis }: Env, filter: Filter, item: string): Promise<boolean> {
  const reads = offsetsOf(item, filter).flatMap((at) => ["GET", "u4", at]);
  const counts = (await redis.call("BITFIELD_RO", filter.key, ...reads)) as number[];
  return counts.every((count) => count > 0);
}
