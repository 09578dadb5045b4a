// Mistake: "10" sorts before "9".
// Fails: versions
// Reason: At {at} ms your code replaced {newer} by {older} under {key}.
import { sleep, type Env, type Product } from "cachelab";

export interface WarmUpOptions {
  batchSize: number;
  gapMs: number;
  ttlSeconds: number;
  aheadSeconds: number;
}

const JITTER = 0.2;

const STORE_UNLESS_OLDER = `
  local cached = redis.call("GET", KEYS[1])
  if cached and tostring(cjson.decode(cached).version) > ARGV[2] then return end
  redis.call("SET", KEYS[1], ARGV[1], "PX", ARGV[3])`;

async function dueIds({ redis }: Env, ids: number[], aheadSeconds: number): Promise<number[]> {
  const ttls = await Promise.all(ids.map((id) => redis.pttl(`product:${id}`)));
  return ids.filter((_, index) => ttls[index] < aheadSeconds * 1000);
}

async function store({ redis }: Env, row: Product, ttlSeconds: number): Promise<void> {
  const ttlMs = Math.floor(ttlSeconds * 1000 * (1 + Math.random() * JITTER));
  await redis.eval(STORE_UNLESS_OLDER, 1, `product:${row.id}`, JSON.stringify(row), row.version, ttlMs);
}

export async function warmUp(env: Env, ids: number[], options: WarmUpOptions): Promise<void> {
  const { batchSize, gapMs, ttlSeconds, aheadSeconds } = options;
  const due = await dueIds(env, ids, aheadSeconds);
  const errors: unknown[] = [];

  for (let start = 0; start < due.length; start += batchSize) {
    if (start > 0) await sleep(gapMs);
    try {
      const rows = await env.db.getProducts(due.slice(start, start + batchSize));
      await Promise.all(rows.map((row) => store(env, row, ttlSeconds)));
    } catch (error) {
      errors.push(error);
    }
  }
  if (errors.length > 0) throw new AggregateError(errors, "some batches were not warmed");
}
