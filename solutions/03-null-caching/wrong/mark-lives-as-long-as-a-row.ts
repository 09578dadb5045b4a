// Mistake: remembers absence for 600 s.
// Fails: forgotten
// Reason: The read on {on} at {at} ms gave null, though no query had found id {id} absent in the last 60 s.
import type { Env, NewProduct, Product } from "cachelab";

const TTL_SECONDS = 600;
const ABSENT = "!absent";

const keyOf = (id: number): string => `product:${id}`;

export async function getProduct({ redis, db }: Env, id: number): Promise<Product | null> {
  const cached = await redis.get(keyOf(id));
  if (cached === ABSENT) return null;
  if (cached !== null) return JSON.parse(cached);

  const product = await db.getProduct(id);
  if (product) await redis.set(keyOf(id), JSON.stringify(product), "EX", TTL_SECONDS);
  else await redis.set(keyOf(id), ABSENT, "EX", TTL_SECONDS);
  return product;
}

export async function createProduct({ redis, db }: Env, product: NewProduct): Promise<void> {
  await db.createProduct(product);
  await redis.del(keyOf(product.id));
}
