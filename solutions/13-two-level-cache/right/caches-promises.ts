// Keeps the promise of each row, which also merges loads; timers end the copies.
import type { Changes, Env, Product } from "cachelab";

export interface LocalOptions {
  maxEntries: number;
  localMs: number;
}

const rows = new Map<string, Promise<Product>>();
let options: LocalOptions;

export async function start({ redis }: Env, given: LocalOptions): Promise<void> {
  options = given;
  const listener = redis.duplicate();
  await listener.psubscribe("gone:*");
  listener.on("pmessage", (_pattern, _channel, key) => rows.delete(key));
  listener.on("ready", () => rows.clear());
}

export async function getProduct({ redis, db }: Env, id: number): Promise<Product> {
  const key = `product:${id}`;
  const drop = (): void => void (rows.get(key) === row && rows.delete(key));
  async function load(): Promise<Product> {
    setTimeout(drop, options.localMs * (0.8 + 0.2 * Math.random()));
    const cached = await redis.get(key).catch(() => null);
    if (cached) {
      const askedAt = Date.now();
      const ttlMs = await redis.pttl(key).catch(() => 0);
      setTimeout(drop, Math.max(0, askedAt + ttlMs - Date.now()));
      return JSON.parse(cached);
    }
    const product = (await db.getProduct(id))!;
    redis.setex(key, 600, JSON.stringify(product)).catch(() => {});
    return product;
  }

  const row: Promise<Product> = rows.get(key) ?? load();
  row.catch(drop);
  rows.delete(key);
  rows.set(key, row);
  if (rows.size > options.maxEntries) rows.delete([...rows.keys()][0]);
  return row;
}

export async function updateProduct({ redis, db }: Env, id: number, changes: Changes): Promise<void> {
  const key = `product:${id}`;
  await db.updateProduct(id, changes);
  await redis.eval(`redis.call("UNLINK", KEYS[1]) redis.call("PUBLISH", "gone:product", KEYS[1])`, 1, key);
  rows.delete(key);
}
