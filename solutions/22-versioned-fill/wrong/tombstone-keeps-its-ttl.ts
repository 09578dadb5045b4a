// Mistake: a higher invalidation over a tombstone does not start the 60 s again.
// Fails: invalidation
// Reason: The lookUp on {on} at {at} ms gave {given}, filled at {filledAt} ms, in spite of the invalidation with version {version} at {invalidatedAt} ms.
import type { Env, Product } from "cachelab";

const TTL_SECONDS = 600;
const TOMBSTONE_SECONDS = 60;

// One hash holds the highest version seen and, if we have it, that version's row. With no row it is a
// tombstone. Being one key, the row can never outlive the version that guards it.
const KNOWN = `local known = tonumber(redis.call("HGET", KEYS[1], "version")) or 0`;

// An equal version gets in: it is the very row that the tombstone is waiting for.
const FILL = `${KNOWN}
  if tonumber(ARGV[1]) < known then return 0 end
  redis.call("HSET", KEYS[1], "version", ARGV[1], "row", ARGV[3])
  return redis.call("EXPIRE", KEYS[1], ARGV[2])`;

// An equal version is old news here, and must not evict the row that followed it.
const INVALIDATE = `${KNOWN}
  if tonumber(ARGV[1]) <= known then return 0 end
  local hadRow = redis.call("HDEL", KEYS[1], "row") == 1
  redis.call("HSET", KEYS[1], "version", ARGV[1])
  if known > 0 and not hadRow then return 1 end
  return redis.call("EXPIRE", KEYS[1], ARGV[2])`;

const keyOf = (id: number): string => `product:${id}`;

export async function lookUp({ redis }: Env, id: number): Promise<Product | null> {
  const row = await redis.hget(keyOf(id), "row");
  return row === null ? null : JSON.parse(row);
}

export async function fill({ redis }: Env, product: Product): Promise<void> {
  await redis.eval(FILL, 1, keyOf(product.id), product.version, TTL_SECONDS, JSON.stringify(product));
}

export async function invalidate({ redis }: Env, id: number, version: number): Promise<void> {
  await redis.eval(INVALIDATE, 1, keyOf(id), version, TOMBSTONE_SECONDS);
}
