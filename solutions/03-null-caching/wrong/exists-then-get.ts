// Mistake: takes an entry that expires between EXISTS and GET for a mark.
// Fails: row
// Reason: The read of product {id} on {on} at {at} ms gave {given}, and the database has {wanted}.
import type { Env, NewProduct, Product } from "cachelab";

const TTL_SECONDS = 600;
const ABSENT_SECONDS = 60;
const ABSENT = "!absent";

const keyOf = (id: number): string => `product:${id}`;

export async function getProduct({ redis, db }: Env, id: number): Promise<Product | null> {
  if (await redis.exists(keyOf(id))) {
    const cached = await redis.get(keyOf(id));
    return cached && cached !== ABSENT ? JSON.parse(cached) : null;
  }

  const product = await db.getProduct(id);
  if (product) await redis.set(keyOf(id), JSON.stringify(product), "EX", TTL_SECONDS);
  else await redis.set(keyOf(id), ABSENT, "EX", ABSENT_SECONDS);
  return product;
}

export async function createProduct({ redis, db }: Env, product: NewProduct): Promise<void> {
  await db.createProduct(product);
  await redis.del(keyOf(product.id));
}
