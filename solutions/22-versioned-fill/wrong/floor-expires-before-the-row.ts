// Mistake: only hides the old row, behind a floor that expires first.
// Fails: invalidation
// Reason: The lookUp on {on} at {at} ms gave {given}, filled at {filledAt} ms, in spite of the invalidation with version {version} at {invalidatedAt} ms.
import type { Env, Product } from "cachelab";

const TTL_SECONDS = 600;

const keyOf = (id: number): string => `product:${id}`;
const floorOf = (id: number): string => `floor:${id}`;

const SET_IF_NEWER = `
  local old = redis.call("GET", KEYS[1])
  if old and cjson.decode(old).version >= cjson.decode(ARGV[1]).version then return 0 end
  return redis.call("SET", KEYS[1], ARGV[1], "EX", ARGV[2])`;

export async function lookUp({ redis }: Env, id: number): Promise<Product | null> {
  const [row, floor] = (await redis.mget(keyOf(id), floorOf(id))).map((text) => JSON.parse(text ?? "null"));
  return row && row.version >= (floor?.version ?? 0) ? row : null;
}

export async function fill({ redis }: Env, product: Product): Promise<void> {
  redis.eval(SET_IF_NEWER, 1, keyOf(product.id), JSON.stringify(product), TTL_SECONDS).catch(() => {});
}

export async function invalidate({ redis }: Env, id: number, version: number): Promise<void> {
  await redis.eval(SET_IF_NEWER, 1, floorOf(id), JSON.stringify({ version }), 60);
}
