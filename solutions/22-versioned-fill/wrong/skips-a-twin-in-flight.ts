// Mistake: resolves at once if the same invalidation is on its way, before that one has landed.
// Fails: races
// Reason: The lookUp on {on} at {at} ms gave {given}, filled at {filledAt} ms, in spite of the invalidation with version {version} at {invalidatedAt} ms.
import type { Env, Product } from "cachelab";

const TTL_SECONDS = 600;
const TOMBSTONE_SECONDS = 60;

const KNOWN = `local known = tonumber(redis.call("HGET", KEYS[1], "version")) or 0`;

const FILL = `${KNOWN}
  if tonumber(ARGV[1]) < known then return 0 end
  redis.call("HSET", KEYS[1], "version", ARGV[1], "row", ARGV[3])
  return redis.call("EXPIRE", KEYS[1], ARGV[2])`;

const INVALIDATE = `${KNOWN}
  if tonumber(ARGV[1]) <= known then return 0 end
  redis.call("HDEL", KEYS[1], "row")
  redis.call("HSET", KEYS[1], "version", ARGV[1])
  return redis.call("EXPIRE", KEYS[1], ARGV[2])`;

const keyOf = (id: number): string => `product:${id}`;

export async function lookUp({ redis }: Env, id: number): Promise<Product | null> {
  const row = await redis.hget(keyOf(id), "row");
  return row === null ? null : JSON.parse(row);
}

export async function fill({ redis }: Env, product: Product): Promise<void> {
  await redis.eval(FILL, 1, keyOf(product.id), product.version, TTL_SECONDS, JSON.stringify(product));
}

const onTheirWay = new Set<string>();

export async function invalidate({ redis }: Env, id: number, version: number): Promise<void> {
  const name = `${id} ${version}`;
  if (onTheirWay.has(name)) return;
  onTheirWay.add(name);
  await redis.eval(INVALIDATE, 1, keyOf(id), version, TOMBSTONE_SECONDS);
  onTheirWay.delete(name);
}
