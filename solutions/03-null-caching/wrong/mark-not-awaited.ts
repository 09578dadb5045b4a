// Mistake: resolves while the mark is still on its way, so the next read on another instance queries too.
// Fails: remembered
// Reason: The read on {on} at {at} ms queried for id {id}, though a read had found it absent at {found} ms and had resolved.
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
  else void redis.set(keyOf(id), ABSENT, "EX", ABSENT_SECONDS);
  return product;
}

export async function createProduct({ redis, db }: Env, product: NewProduct): Promise<void> {
  await db.createProduct(product);
  await redis.del(keyOf(product.id));
}
