// Mistake: uses WATCH on the shared connection, where one EXEC ends the watch of another call.
// Fails: two-removes
// Reason: The adds of {item} number {adds} and its removes {removes}, of which {removed} gave true.
import { hash, type Env } from "cachelab";

type Filter = { key: string; counters: number; hashes: number };

function offsetsOf(item: string, { counters, hashes }: Filter): string[] {
  const offsets = Array.from({ length: hashes }, (_, seed) => `#${hash(item, seed) % counters}`);
  return [...new Set(offsets)];
}

export async function add({ redis }: Env, filter: Filter, item: string): Promise<void> {
  const raises = offsetsOf(item, filter).flatMap((at) => ["INCRBY", "u4", at, 1]);
  await redis.call("BITFIELD", filter.key, "OVERFLOW", "SAT", ...raises);
}

export async function remove({ redis }: Env, filter: Filter, item: string): Promise<boolean> {
  for (;;) {
    await redis.watch(filter.key);
    const offsets = offsetsOf(item, filter);
    const counts = (await redis.call(
      "BITFIELD_RO",
      filter.key,
      ...offsets.flatMap((at) => ["GET", "u4", at]),
    )) as number[];
    if (counts.includes(0)) return false;
    const lowerings = offsets.flatMap((at, index) => (counts[index] < 15 ? ["INCRBY", "u4", at, -1] : []));
    if (
      await redis
        .multi()
        .call("BITFIELD", filter.key, ...lowerings)
        .exec()
    )
      return true;
  }
}

export async function mightContain({ redis }: Env, filter: Filter, item: string): Promise<boolean> {
  const reads = offsetsOf(item, filter).flatMap((at) => ["GET", "u4", at]);
  const counts = (await redis.call("BITFIELD_RO", filter.key, ...reads)) as number[];
  return counts.every((count) => count > 0);
}
