// Mistake: throws the filter away on every create.
// Fails: old-filter
// Reason: A rebuild had resolved and Redis had lost nothing since, but {on} refused only {refused} of {asked} ids that never had a row.
import { hash, type Env, type NewProduct } from "cachelab";

const BITS = 4096;
const HASHES = 4;
const PAGE_SIZE = 100;
const LIVE = "{products}:filter";
const NEXT = "{products}:filter:next";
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

async function addTo(redis: Env["redis"], keys: string[], ids: number[]): Promise<void> {
  await redis.eval(SET_IN_EACH, keys.length, ...keys, ...ids.flatMap(positionsOf));
}

export async function mightExist({ redis }: Env, id: number): Promise<boolean> {
  const reads = [SEAL, ...positionsOf(id)].flatMap((at) => ["GET", "u1", at]);
  try {
    const [isSealed, ...found] = (await redis.call("BITFIELD_RO", LIVE, ...reads)) as number[];
    return !isSealed || found.every(Boolean);
  } catch {
    return true;
  }
}

export async function createProduct({ redis, db }: Env, product: NewProduct): Promise<void> {
  await db.createProduct(product);
  await redis.del(LIVE, NEXT);
}

export async function rebuild({ redis, db }: Env): Promise<void> {
  await redis.del(NEXT);
  await redis.setbit(NEXT, SEAL, 1);

  let ids: number[] = [];
  do {
    ids = await db.listProductIds(ids.at(-1) ?? 0, PAGE_SIZE);
    await addTo(redis, [NEXT], ids);
  } while (ids.length === PAGE_SIZE);

  await redis.eval(SWAP_IF_SEALED, 2, NEXT, LIVE, SEAL);
}
