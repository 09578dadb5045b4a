// Mistake: gives real rows the short TTL too.
// Fails: row
// Reason: After a miss, {key} had {seconds} s to live. It should be cached for 600 s.
import type { Env, NewProduct, Product } from "cachelab";

const ABSENT_SECONDS = 60;
const ABSENT = "!absent";

const keyOf = (id: number): string => `product:${id}`;

export async function getProduct({ redis, db }: Env, id: number): Promise<Product | null> {
  const cached = await redis.get(keyOf(id));
  if (cached === ABSENT) return null;
  if (cached !== null) return JSON.parse(cached);

  const product = await db.getProduct(id);
  if (product) await redis.set(keyOf(id), JSON.stringify(product), "EX", ABSENT_SECONDS);
  else await redis.set(keyOf(id), ABSENT, "EX", ABSENT_SECONDS);
  return product;
}

export async function createProduct({ redis, db }: Env, product: NewProduct): Promise<void> {
  await db.createProduct(product);
  await redis.del(keyOf(product.id));
}
