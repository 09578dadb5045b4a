// Mistake: never deletes the bitmap that it replaces.
// Fails: rebuild
// Reason: A rebuild left {bytes} bytes in Redis. The limit is {most}.
import { randomUUID } from "node:crypto";
import { hash, type Env, type NewProduct } from "cachelab";

const BITS = 4096;
const HASHES = 4;

const ADD = `
  for _, key in ipairs(redis.call('HVALS', 'filters')) do
    if redis.call('EXISTS', key) == 1 then
      for _, at in ipairs(ARGV) do redis.call('SETBIT', key, at, 1) end
    end
  end`;

const PROMOTE = `
  local live, next = unpack(redis.call('HMGET', 'filters', 'live', 'next'))
  if next ~= KEYS[1] then return 0 end
  redis.call('HSET', 'filters', 'live', next)
  redis.call('HDEL', 'filters', 'next')`;

const positionsOf = (id: number): number[] =>
  Array.from({ length: HASHES }, (_, seed) => hash(id, seed) % BITS);

export async function mightExist({ redis }: Env, id: number): Promise<boolean> {
  try {
    const key = await redis.hget("filters", "live");
    if (!key) return true;
    const replies = await redis
      .multi([["exists", key], ...positionsOf(id).map((at) => ["getbit", key, at])])
      .exec();
    const [exists, ...found] = replies!.map(([, reply]) => reply);
    return !exists || found.every(Boolean);
  } catch {
    return true;
  }
}

export async function createProduct({ redis, db }: Env, product: NewProduct): Promise<void> {
  await redis.eval(ADD, 0, ...positionsOf(product.id));
  await db.createProduct(product);
  await redis.eval(ADD, 0, ...positionsOf(product.id));
}

export async function rebuild({ redis, db }: Env): Promise<void> {
  const abandoned = await redis.hget("filters", "next");
  if (abandoned) await redis.del(abandoned);
  const key = `filter:${randomUUID()}`;
  await redis
    .multi()
    .setbit(key, BITS - 1, 0)
    .hset("filters", "next", key)
    .exec();
  for (
    let ids = await db.listProductIds(0, 100);
    ids.length > 0;
    ids = await db.listProductIds(ids.at(-1)!, 100)
  )
    await redis.multi(ids.flatMap(positionsOf).map((at) => ["setbit", key, at, 1])).exec();
  await redis.eval(PROMOTE, 1, key);
}
