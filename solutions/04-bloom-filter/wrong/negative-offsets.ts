// Mistake: uses a signed hash, and the pipeline hides that Redis refuses half the offsets.
// Fails: found
// Reason: An add of {item} to {key} had resolved, but mightContain on {on} at {at} ms gave false for it: a false negative.
import { hash, type Env } from "cachelab";

type Size = { bits: number; hashes: number };
type Filter = Size & { key: string };

function positionsOf(item: string, { bits, hashes }: Size): number[] {
  return Array.from({ length: hashes }, (_, seed) => (hash(item, seed) | 0) % bits);
}

export async function planFilter(_env: Env, capacity: number, errorRate: number): Promise<Size> {
  const bits = Math.ceil((-capacity * Math.log(errorRate)) / Math.LN2 ** 2);
  return { bits, hashes: Math.max(1, Math.round((bits / capacity) * Math.LN2)) };
}

export async function add({ redis }: Env, filter: Filter, items: string[]): Promise<void> {
  const positions = items.flatMap((item) => positionsOf(item, filter));
  await redis.pipeline(positions.map((at) => ["setbit", filter.key, at, 1])).exec();
}

export async function mightContain({ redis }: Env, filter: Filter, items: string[]): Promise<boolean[]> {
  const positions = items.flatMap((item) => positionsOf(item, filter));
  const replies = await redis.pipeline(positions.map((at) => ["getbit", filter.key, at])).exec();
  const found = (replies ?? []).map(([, bit]) => bit);
  return items.map((_, index) =>
    found.slice(index * filter.hashes, (index + 1) * filter.hashes).every(Boolean),
  );
}
