// Mistake: lets an add fill a counter between the read and the write of a remove.
// Fails: overlap
// Reason: {item} gave false on {on} at {at} ms, though its adds outnumbered its removes by {held}: a false negative.
import { hash, sleep, type Env } from "cachelab";

type Filter = { key: string; counters: number; hashes: number };

function offsetsOf(item: string, { counters, hashes }: Filter): string[] {
  const offsets = Array.from({ length: hashes }, (_, seed) => `#${hash(item, seed) % counters}`);
  return [...new Set(offsets)];
}

async function locked<Result>(
  redis: Env["redis"],
  { key }: Filter,
  work: () => Promise<Result>,
): Promise<Result> {
  while (!(await redis.set(`${key}:lock`, "1", "EX", 30, "NX"))) await sleep(10);
  try {
    return await work();
  } finally {
    await redis.del(`${key}:lock`);
  }
}

export async function add({ redis }: Env, filter: Filter, item: string): Promise<void> {
  const raises = offsetsOf(item, filter).flatMap((at) => ["INCRBY", "u4", at, 1]);
  await redis.call("BITFIELD", filter.key, "OVERFLOW", "SAT", ...raises);
}

export async function remove({ redis }: Env, filter: Filter, item: string): Promise<boolean> {
  return locked(redis, filter, async () => {
    const offsets = offsetsOf(item, filter);
    const counts = (await redis.call(
      "BITFIELD_RO",
      filter.key,
      ...offsets.flatMap((at) => ["GET", "u4", at]),
    )) as number[];
    if (counts.includes(0)) return false;
    const lowerings = offsets.flatMap((at, index) => (counts[index] < 15 ? ["INCRBY", "u4", at, -1] : []));
    await redis.call("BITFIELD", filter.key, ...lowerings);
    return true;
  });
}

export async function mightContain({ redis }: Env, filter: Filter, item: string): Promise<boolean> {
  const reads = offsetsOf(item, filter).flatMap((at) => ["GET", "u4", at]);
  const counts = (await redis.call("BITFIELD_RO", filter.key, ...reads)) as number[];
  return counts.every((count) => count > 0);
}
