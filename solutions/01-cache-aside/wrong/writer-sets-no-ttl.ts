// Mistake: the writer caches its row if it is newer, with no TTL.
// Fails: miss
// Reason: {key} was left with no TTL, so a stale copy would stay for ever.
import type { Changes, Env, Product } from "cachelab";

const TTL_SECONDS = 600;

const SET_IF_NEWER = `
  local old = redis.call("GET", KEYS[1])
  if not old or cjson.decode(old).version < tonumber(ARGV[2]) then redis.call("SET", KEYS[1], ARGV[1]) end`;

const keyOf = (id: number): string => `product:${id}`;

export async function getProduct({ redis, db }: Env, id: number): Promise<Product | null> {
  const cached = await redis.get(keyOf(id));
  if (cached !== null) return JSON.parse(cached);

  const product = await db.getProduct(id);
  if (product) await redis.set(keyOf(id), JSON.stringify(product), "EX", TTL_SECONDS);
  return product;
}

export async function updateProduct({ redis, db }: Env, id: number, changes: Changes): Promise<void> {
  const row = await db.updateProduct(id, changes);
  await redis.eval(SET_IF_NEWER, 1, keyOf(id), JSON.stringify(row), row.version);
}
