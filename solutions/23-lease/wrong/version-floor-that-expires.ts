// Mistake: compares with a version that has a TTL, so a long enough stall gets past it.
// Fails: stalled-reader
// Reason: The read on {on} at {at} ms gave {given}, though the write of {written} had resolved before it began.
import type { Changes, Env, Product } from "cachelab";

const FILL_UNLESS_OLD = `
  if tonumber(redis.call("GET", KEYS[2]) or 0) > tonumber(ARGV[1]) then return 0 end
  return redis.call("SET", KEYS[1], ARGV[2], "EX", 600)`;

export async function getProduct({ redis, db }: Env, id: number): Promise<Product> {
  const cached = await redis.get(`product:${id}`);
  if (cached !== null) return JSON.parse(cached);
  const product = (await db.getProduct(id))!;
  await redis.eval(
    FILL_UNLESS_OLD,
    2,
    `product:${id}`,
    `floor:${id}`,
    product.version,
    JSON.stringify(product),
  );
  return product;
}

export async function updateProduct({ redis, db }: Env, id: number, changes: Changes): Promise<void> {
  const { version } = await db.updateProduct(id, changes);
  await redis.multi().set(`floor:${id}`, version, "EX", 86_400).del(`product:${id}`).exec();
}
