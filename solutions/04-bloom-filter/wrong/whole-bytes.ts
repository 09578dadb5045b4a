// Mistake: rounds the size up to whole bytes, past the last bit.
// Fails: bitmap
// Reason: Position {last} is in use, past the end of a filter of {size}.
import { hash, type Env } from "cachelab";

type Size = { bits: number; hashes: number };
type Filter = Size & { key: string };

function positionsOf(item: string, { bits, hashes }: Size): number[] {
  return Array.from({ length: hashes }, (_, seed) => hash(item, seed) % (8 * Math.ceil(bits / 8)));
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
  const found = (await redis.call(
    "BITFIELD_RO",
    filter.key,
    ...positions.flatMap((at) => ["GET", "u1", at]),
  )) as number[];
  return items.map((_, index) =>
    found.slice(index * filter.hashes, (index + 1) * filter.hashes).every(Boolean),
  );
}
