// Mistake: keeps all absent ids in one set, so each new id prolongs the others.
// Fails: forgotten
// Reason: The read on {on} at {at} ms gave null, though no query had found id {id} absent in the last 60 s.
import type { Env, NewProduct, Product } from "cachelab";

const TTL_SECONDS = 600;
const ABSENT_SECONDS = 60;

const keyOf = (id: number): string => `product:${id}`;

export async function getProduct({ redis, db }: Env, id: number): Promise<Product | null> {
  const cached = await redis.get(keyOf(id));
  if (await redis.sismember("absent", id)) return null;
  if (cached !== null) return JSON.parse(cached);

  const product = await db.getProduct(id);
  if (product) await redis.set(keyOf(id), JSON.stringify(product), "EX", TTL_SECONDS);
  else await redis.multi().sadd("absent", id).expire("absent", ABSENT_SECONDS).exec();
  return product;
}

export async function createProduct({ redis, db }: Env, product: NewProduct): Promise<void> {
  await db.createProduct(product);
  await redis.srem("absent", product.id);
}
