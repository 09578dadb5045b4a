// Mistake: waits for each bit before it asks for the next.
// Fails: round-trips
// Reason: {name} took as long as {trips} round trips, with hashes {hashes} and a list of length {length}.
import { hash, type Env } from "cachelab";

type Size = { bits: number; hashes: number };
type Filter = Size & { key: string };

function positionsOf(item: string, { bits, hashes }: Size): number[] {
  return Array.from({ length: hashes }, (_, seed) => hash(item, seed) % bits);
}

export async function planFilter(_env: Env, capacity: number, errorRate: number): Promise<Size> {
  const bits = Math.ceil((-capacity * Math.log(errorRate)) / Math.LN2 ** 2);
  return { bits, hashes: Math.max(1, Math.round((bits / capacity) * Math.LN2)) };
}

export async function add({ redis }: Env, filter: Filter, items: string[]): Promise<void> {
  const positions = items.flatMap((item) => positionsOf(item, filter));
  await redis.call("BITFIELD", filter.key, ...positions.flatMap((at) => ["SET", "u1", at, 1]));
}

export async function mightContain({ redis }: Env, filter: Filter, items: string[]): Promise<boolean[]> {
  const positions = items.flatMap((item) => positionsOf(item, filter));
  const found: number[] = [];
  for (const at of positions) found.push(await redis.getbit(filter.key, at));
  return items.map((_, index) =>
    found.slice(index * filter.hashes, (index + 1) * filter.hashes).every(Boolean),
  );
}
