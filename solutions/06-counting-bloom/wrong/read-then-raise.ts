// Mistake: works out the new counts in the client.
// Fails: overlap
// Reason: {item} gave false on {on} at {at} ms, though its adds outnumbered its removes by {held}: a false negative.
import { hash, type Env } from "cachelab";

type Filter = { key: string; counters: number; hashes: number };

const REMOVE = `
  local function count(at) return redis.call('BITFIELD', KEYS[1], 'GET', 'u4', at)[1] end
  for _, at in ipairs(ARGV) do
    if count(at) == 0 then return 0 end
  end
  for _, at in ipairs(ARGV) do
    if count(at) < 15 then redis.call('BITFIELD', KEYS[1], 'INCRBY', 'u4', at, -1) end
  end
  return 1`;

function offsetsOf(item: string, { counters, hashes }: Filter): string[] {
  const offsets = Array.from({ length: hashes }, (_, seed) => `#${hash(item, seed) % counters}`);
  return [...new Set(offsets)];
}

export async function add({ redis }: Env, filter: Filter, item: string): Promise<void> {
  const offsets = offsetsOf(item, filter);
  const counts = (await redis.call(
    "BITFIELD_RO",
    filter.key,
    ...offsets.flatMap((at) => ["GET", "u4", at]),
  )) as number[];
  const raises = offsets.flatMap((at, index) => ["SET", "u4", at, counts[index] + 1]);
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
