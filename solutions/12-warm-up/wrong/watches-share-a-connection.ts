// Mistake: runs its WATCHes side by side on one connection, where the first EXEC ends them all.
// Fails: versions
// Reason: At {at} ms your code replaced {newer} by {older} under {key}.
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
  for (;;) {
    await redis.watch(key);
    const cached = await redis.get(key);
    if (cached && JSON.parse(cached).version > row.version) return void (await redis.unwatch());
    if (await redis.multi().setex(key, seconds, JSON.stringify(row)).exec()) return;
  }
}

export async function warmUp(env: Env, ids: number[], options: WarmUpOptions): Promise<void> {
  let failure: unknown;
  for (const left = [...ids]; left.length > 0;) {
    const due = [];
    for (const id of left.splice(0, options.batchSize))
      if ((await env.redis.ttl(`product:${id}`)) < options.aheadSeconds) due.push(id);
    if (due.length === 0) continue;
    const rows = await env.db.getProducts(due).catch((error) => ((failure = error), []));
    await Promise.all(rows.map((row) => store(env, row, options.ttlSeconds)));
    await sleep(options.gapMs);
  }
  if (failure) throw failure;
}
