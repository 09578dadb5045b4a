// Mistake: reads at most 1,000 bits, and takes the rest of a long list as set.
// Fails: found
// Reason: Nothing had been added to {key}, yet mightContain on {on} at {at} ms gave true.
import { hash, type Env } from "cachelab";

type Size = { bits: number; hashes: number };
type Filter = Size & { key: string };

function positionsOf(item: string, { bits, hashes }: Size): number[] {
  // `hash` is unsigned. With a signed one, % would give negative offsets, which Redis refuses.
  return Array.from({ length: hashes }, (_, seed) => hash(item, seed) % bits);
}

export async function planFilter(_env: Env, capacity: number, errorRate: number): Promise<Size> {
  const bits = Math.ceil((-capacity * Math.log(errorRate)) / Math.LN2 ** 2);
  return { bits, hashes: Math.max(1, Math.round((bits / capacity) * Math.LN2)) };
}

export async function add({ redis }: Env, filter: Filter, items: string[]): Promise<void> {
  const positions = items.flatMap((item) => positionsOf(item, filter));
  // One command is one round trip, and unlike a pipeline it rejects when it fails.
  await redis.call("BITFIELD", filter.key, ...positions.flatMap((at) => ["SET", "u1", at, 1]));
}

export async function mightContain({ redis }: Env, filter: Filter, items: string[]): Promise<boolean[]> {
  const positions = items.flatMap((item) => positionsOf(item, filter));
  const found = (await redis.call(
    "BITFIELD_RO",
    filter.key,
    ...positions.slice(0, 1000).flatMap((at) => ["GET", "u1", at]),
  )) as number[];
  // One clear bit proves that the item was never added.
  return items.map((_, index) =>
    found.slice(index * filter.hashes, (index + 1) * filter.hashes).every(Boolean),
  );
}
