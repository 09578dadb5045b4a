// Mistake: clears the mark before the insert, so a reader in the gap puts it back.
// Fails: read-in-create
// Reason: The read on {on} at {at} ms gave {given}, though the write of {written} had resolved before it began.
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
  await redis.del(keyOf(product.id));
  await db.createProduct(product);
}
