// Mistake: clears the bits that it set when its insert fails, though another create of the id needs them.
// Fails: interleaved
// Reason: Product {id} exists, but mightExist on {on} at {at} ms refused it.
import { hash, type Env, type NewProduct } from "cachelab";

const BITS = 4096;
const HASHES = 4;
const PAGE_SIZE = 100;
// The braces keep both keys in one slot of a Redis Cluster.
const LIVE = "{products}:filter";
const NEXT = "{products}:filter:next";
// A bit that only the start of a rebuild sets. A bitmap that is lost and then written to again lacks it.
const SEAL = BITS;

const SWAP_IF_SEALED = `
  if redis.call('GETBIT', KEYS[1], ARGV[1]) == 0 then return 0 end
  redis.call('RENAME', KEYS[1], KEYS[2])
  return 1`;

const SET_IN_EACH = `
  for _, key in ipairs(KEYS) do
    for _, at in ipairs(ARGV) do redis.call('SETBIT', key, at, 1) end
  end`;

const positionsOf = (id: number): number[] =>
  Array.from({ length: HASHES }, (_, seed) => hash(id, seed) % BITS);

/** In one step, so that a swap cannot fall between two keys. */
async function addTo(redis: Env["redis"], keys: string[], ids: number[]): Promise<void> {
  await redis.eval(SET_IN_EACH, keys.length, ...keys, ...ids.flatMap(positionsOf));
}

export async function mightExist({ redis }: Env, id: number): Promise<boolean> {
  const reads = [SEAL, ...positionsOf(id)].flatMap((at) => ["GET", "u1", at]);
  try {
    const [isSealed, ...found] = (await redis.call("BITFIELD_RO", LIVE, ...reads)) as number[];
    return !isSealed || found.every(Boolean);
  } catch {
    // A needless "maybe" costs a query. A wrong "no" hides a product.
    return true;
  }
}

export async function createProduct({ redis, db }: Env, product: NewProduct): Promise<void> {
  // Before, in case we crash just after the insert.
  const positions = positionsOf(product.id);
  const sets = positions.flatMap((at) => ["SET", "u1", at, 1]);
  const before = (await redis.call("BITFIELD", LIVE, ...sets)) as number[];
  try {
    await db.createProduct(product);
  } catch (error) {
    for (const at of positions.filter((_, index) => !before[index])) await redis.setbit(LIVE, at, 0);
    throw error;
  }
  // After, for a rebuild whose scan missed the row. One that starts later will find the row itself.
  await addTo(redis, [LIVE, NEXT], [product.id]);
}

export async function rebuild({ redis, db }: Env): Promise<void> {
  await redis.del(NEXT);
  await redis.setbit(NEXT, SEAL, 1);

  let ids: number[] = [];
  do {
    ids = await db.listProductIds(ids.at(-1) ?? 0, PAGE_SIZE);
    await addTo(redis, [NEXT], ids);
  } while (ids.length === PAGE_SIZE);

  const swapped = await redis.eval(SWAP_IF_SEALED, 2, NEXT, LIVE, SEAL);
  if (!swapped) throw new Error("Redis lost the new filter while it was being built");
}
