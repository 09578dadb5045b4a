// Mistake: takes a refused EXEC to mean that a newer row is there, but an entry that expires refuses it too.
// Fails: cached
// Reason: {key} was due, but the call on {on} at {at} ms ended without having cached it.
import { sleep, type Env, type Product } from "cachelab";

export interface WarmUpOptions {
  batchSize: number;
  gapMs: number;
  ttlSeconds: number;
  aheadSeconds: number;
}

async function store({ redis }: Env, row: Product, ttlSeconds: number): Promise<void> {
  const key = `product:${row.id}`;
  const seconds = ttlSeconds + Math.floor(Math.random() * (ttlSeconds / 5));
  await redis.watch(key);
  const cached = await redis.get(key);
  if (cached && JSON.parse(cached).version > row.version) return void (await redis.unwatch());
  await redis.multi().setex(key, seconds, JSON.stringify(row)).exec();
}

export async function warmUp(env: Env, ids: number[], options: WarmUpOptions): Promise<void> {
  let failure: unknown;
  for (const left = [...ids]; left.length > 0;) {
    const due = [];
    for (const id of left.splice(0, options.batchSize))
      if ((await env.redis.ttl(`product:${id}`)) < options.aheadSeconds) due.push(id);
    if (due.length === 0) continue;
    const rows = await env.db.getProducts(due).catch((error) => ((failure = error), []));
    for (const row of rows) await store(env, row, options.ttlSeconds);
    await sleep(options.gapMs);
  }
  if (failure) throw failure;
}
