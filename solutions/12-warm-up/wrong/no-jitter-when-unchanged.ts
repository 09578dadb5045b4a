// Mistake: an entry whose row has not changed is extended by exactly ttlSeconds.
// Fails: lifetimes
// Reason: Each tenth of the range from {from} s to {to} s should get about {expected} keys. They got {counts}.
import { sleep, type Env, type Product } from "cachelab";

export interface WarmUpOptions {
  /** The most ids in one query. */
  batchSize: number;
  /** The database's rest between one query's answer and the next query. */
  gapMs: number;
  /** An entry lives between this and 1.2 times this. */
  ttlSeconds: number;
  /** An entry with less than this to live is loaded again. */
  aheadSeconds: number;
}

const JITTER = 0.2;

// One script, because a newer row can arrive between a GET and a SET. An equal version is stored
// again, for the sake of its TTL.
const STORE_UNLESS_OLDER = `
  local cached = redis.call("GET", KEYS[1])
  if cached and cjson.decode(cached).version > tonumber(ARGV[2]) then return end
  if cached == ARGV[1] then return redis.call("EXPIRE", KEYS[1], ARGV[4]) end
  redis.call("SET", KEYS[1], ARGV[1], "PX", ARGV[3])`;

async function dueIds({ redis }: Env, ids: number[], aheadSeconds: number): Promise<number[]> {
  // A missing key has a PTTL of -2, so it is due as well.
  const ttls = await Promise.all(ids.map((id) => redis.pttl(`product:${id}`)));
  return ids.filter((_, index) => ttls[index] < aheadSeconds * 1000);
}

async function store({ redis }: Env, row: Product, ttlSeconds: number): Promise<void> {
  const ttlMs = Math.floor(ttlSeconds * 1000 * (1 + Math.random() * JITTER));
  await redis.eval(
    STORE_UNLESS_OLDER,
    1,
    `product:${row.id}`,
    JSON.stringify(row),
    row.version,
    ttlMs,
    ttlSeconds,
  );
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
