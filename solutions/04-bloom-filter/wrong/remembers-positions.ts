// Mistake: remembers an item's positions by the filter's size, whatever its number of hashes.
// Fails: found
// Reason: An add of {item} to {key} had resolved, but mightContain on {on} at {at} ms gave false for it: a false negative.
import { hash, type Env } from "cachelab";

type Size = { bits: number; hashes: number };
type Filter = Size & { key: string };

const known = new Map<string, number[]>();

function positionsOf(item: string, { bits, hashes }: Size): number[] {
  // `hash` is unsigned. With a signed one, % would give negative offsets, which Redis refuses.
  const positions = Array.from({ length: hashes }, (_, seed) => hash(item, seed) % bits);
  const name = `${bits}:${item}`;
  if (!known.has(name)) known.set(name, positions);
  return known.get(name)!;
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
    ...positions.flatMap((at) => ["GET", "u1", at]),
  )) as number[];
  // One clear bit proves that the item was never added.
  return items.map((_, index) =>
    found.slice(index * filter.hashes, (index + 1) * filter.hashes).every(Boolean),
  );
}
