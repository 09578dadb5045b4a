// Mistake: spends a byte on each counter.
// Fails: found
// Reason: Position {last} is in use, past the end of a filter of {size}.
import { hash, type Env } from "cachelab";

type Filter = { key: string; counters: number; hashes: number };

const REMOVE = `
  local function count(at) return redis.call('BITFIELD', KEYS[1], 'GET', 'u8', at)[1] end
  for _, at in ipairs(ARGV) do
    if count(at) == 0 then return 0 end
  end
  for _, at in ipairs(ARGV) do
    if count(at) < 255 then redis.call('BITFIELD', KEYS[1], 'INCRBY', 'u8', at, -1) end
  end
  return 1`;

function offsetsOf(item: string, { counters, hashes }: Filter): string[] {
  const offsets = Array.from({ length: hashes }, (_, seed) => `#${hash(item, seed) % counters}`);
  return [...new Set(offsets)];
}

export async function add({ redis }: Env, filter: Filter, item: string): Promise<void> {
  const raises = offsetsOf(item, filter).flatMap((at) => ["INCRBY", "u8", at, 1]);
  await redis.call("BITFIELD", filter.key, "OVERFLOW", "SAT", ...raises);
}

export async function remove({ redis }: Env, filter: Filter, item: string): Promise<boolean> {
  return (await redis.eval(REMOVE, 1, filter.key, ...offsetsOf(item, filter))) === 1;
}

export async function mightContain({ redis }: Env, filter: Filter, item: string): Promise<boolean> {
  const reads = offsetsOf(item, filter).flatMap((at) => ["GET", "u8", at]);
  const counts = (await redis.call("BITFIELD_RO", filter.key, ...reads)) as number[];
  return counts.every((count) => count > 0);
}
