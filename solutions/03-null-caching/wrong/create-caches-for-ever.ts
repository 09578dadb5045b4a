// Mistake: a create puts the row over the mark, with no TTL.
// Fails: row
// Reason: {key} was left with no TTL, so a stale copy would stay for ever.
import type { Env, NewProduct, Product } from "cachelab";

const TTL_SECONDS = 600;
const ABSENT_SECONDS = 60;
const ABSENT = "!absent";

const keyOf = (id: number): string => `product:${id}`;

export async function getProduct({ redis, db }: Env, id: number): Promise<Product | null> {
  const cached = await redis.get(keyOf(id));
  if (cached === ABSENT) return null;
  if (cached !== null) return JSON.parse(cached);

  const product = await db.getProduct(id);
  if (product) await redis.set(keyOf(id), JSON.stringify(product), "EX", TTL_SECONDS);
  else await redis.set(keyOf(id), ABSENT, "EX", ABSENT_SECONDS);
  return product;
}

export async function createProduct({ redis, db }: Env, product: NewProduct): Promise<void> {
  const row = await db.createProduct(product);
  await redis.set(keyOf(row.id), JSON.stringify(row));
}
