// Mistake: trusts any bitmap, even one that a create has just brought into being.
// Fails: loss
// Reason: Product {id} exists, but mightExist on {on} at {at} ms refused it.
import { hash, type Env, type NewProduct } from "cachelab";

const BITS = 4096;
const HASHES = 4;

const ADD = `
  for _, at in ipairs(ARGV) do
    redis.call('SETBIT', KEYS[1], at, 1)
    redis.call('RPUSHX', KEYS[2], at)
  end`;

const SWAP = `
  if redis.call('LPOP', KEYS[2]) ~= 'open' then return 0 end
  redis.call('DEL', KEYS[1])
  for _, at in ipairs(ARGV) do redis.call('SETBIT', KEYS[1], at, 1) end
  for _, at in ipairs(redis.call('LRANGE', KEYS[2], 0, -1)) do redis.call('SETBIT', KEYS[1], at, 1) end
  return redis.call('DEL', KEYS[2])`;

const positionsOf = (id: number): number[] =>
  Array.from({ length: HASHES }, (_, seed) => hash(id, seed) % BITS);

export async function mightExist({ redis }: Env, id: number): Promise<boolean> {
  const bitmap = await redis.getBuffer("filter").catch(() => null);
  return !bitmap || positionsOf(id).every((at) => bitmap[at >> 3] & (128 >> (at % 8)));
}

export async function createProduct({ redis, db }: Env, product: NewProduct): Promise<void> {
  const add = (): Promise<unknown> => redis.eval(ADD, 2, "filter", "journal", ...positionsOf(product.id));
  await add();
  await db.createProduct(product);
  await add();
}

export async function rebuild({ redis, db }: Env): Promise<void> {
  await redis.multi().del("journal").rpush("journal", "open").expire("journal", 600).exec();
  const positions = [BITS];
  for (
    let ids = await db.listProductIds(0, 64);
    ids.length > 0;
    ids = await db.listProductIds(ids.at(-1)!, 64)
  )
    positions.push(...ids.flatMap(positionsOf));
  await redis.eval(SWAP, 2, "filter", "journal", ...positions);
}
