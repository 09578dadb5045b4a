// Mistake: every hit starts the 600 s again, so a popular row is never loaded afresh.
// Fails: row
// Reason: The hit on {on} at {at} ms extended the life of {key}, so a popular row might never be loaded again.
import type { Env, NewProduct, Product } from "cachelab";

const TTL_SECONDS = 600;
// Short, because anyone can make us store a mark, and because it hides a row made behind our back.
const ABSENT_SECONDS = 60;
// Not valid JSON, so it can never be taken for a product.
const ABSENT = "!absent";

const keyOf = (id: number): string => `product:${id}`;

export async function getProduct({ redis, db }: Env, id: number): Promise<Product | null> {
  const cached = await redis.get(keyOf(id));
  if (cached === ABSENT) return null;
  if (cached !== null) {
    await redis.expire(keyOf(id), TTL_SECONDS);
    return JSON.parse(cached);
  }

  // An error leaves from here, before anything is cached: "don't know" is not "absent".
  const product = await db.getProduct(id);
  if (product) await redis.set(keyOf(id), JSON.stringify(product), "EX", TTL_SECONDS);
  else await redis.set(keyOf(id), ABSENT, "EX", ABSENT_SECONDS);
  return product;
}

export async function createProduct({ redis, db }: Env, product: NewProduct): Promise<void> {
  await db.createProduct(product);
  // After the insert, or a reader in between would put the mark back.
  await redis.del(keyOf(product.id));
}
