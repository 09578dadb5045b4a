// Mistake: reads without the lease share a query, which may be older than an update.
// Fails: same-instance
// Reason: The read on {on} at {at} ms gave {given}, though the write of {written} had resolved before it began.
import { randomUUID } from "node:crypto";
import type { Changes, Env, Product } from "cachelab";

const TTL_SECONDS = 600;
const LEASE_MS = 5000;

const FILL_IF_LEASED = `
  if redis.call("GET", KEYS[2]) ~= ARGV[1] then return 0 end
  redis.call("DEL", KEYS[2])
  return redis.call("SET", KEYS[1], ARGV[2], "EX", ARGV[3])`;

const keysOf = (id: number): [entry: string, lease: string] => [`product:${id}`, `lease:${id}`];

const loads = new Map<number, Promise<Product | null>>();

export async function getProduct({ redis, db }: Env, id: number): Promise<Product> {
  const [entry, lease] = keysOf(id);
  const cached = await redis.get(entry);
  if (cached !== null) return JSON.parse(cached);

  const token = randomUUID();
  const isLeased = await redis.set(lease, token, "PX", LEASE_MS, "NX");
  if (!isLeased && !loads.has(id))
    loads.set(
      id,
      db.getProduct(id).finally(() => loads.delete(id)),
    );
  const product = await (isLeased ? db.getProduct(id) : loads.get(id));
  if (!product) throw new Error(`there is no product ${id}`);
  if (isLeased)
    await redis.eval(FILL_IF_LEASED, 2, entry, lease, token, JSON.stringify(product), TTL_SECONDS);
  return product;
}

export async function updateProduct({ redis, db }: Env, id: number, changes: Changes): Promise<void> {
  await db.updateProduct(id, changes);
  await redis.del(...keysOf(id));
}
