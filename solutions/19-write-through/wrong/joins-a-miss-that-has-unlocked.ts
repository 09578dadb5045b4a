// Mistake: lets a read join a miss whose unlock has run but not yet answered.
// Fails: stall
// Reason: The read on {on} at {at} ms gave {given}, though the write of {written} had resolved before it began.
import { randomUUID } from "node:crypto";
import { sleep, type Changes, type Env, type Product } from "cachelab";

// Longer than any stall, and shorter than the time for which a crash may hold others up.
const LOCK_MS = 4000;
const RETRY_MS = 40;
const GIVE_UP_MS = 30_000;
const UNLOCK = `if redis.call("GET", KEYS[1]) == ARGV[1] then redis.call("DEL", KEYS[1]) end`;

async function withLock<Result>({ redis }: Env, id: number, work: () => Promise<Result>): Promise<Result> {
  const [lock, token, deadline] = [`lock:${id}`, randomUUID(), Date.now() + GIVE_UP_MS];
  while (!(await redis.set(lock, token, "PX", LOCK_MS, "NX"))) {
    if (Date.now() > deadline) throw new Error(`product ${id} is busy`);
    await sleep(RETRY_MS);
  }
  try {
    return await work();
  } finally {
    await redis.eval(UNLOCK, 1, lock, token);
  }
}

async function cached({ redis }: Env, id: number): Promise<Product | null> {
  return JSON.parse((await redis.get(`product:${id}`)) ?? "null");
}

async function store({ redis }: Env, row: Product): Promise<Product> {
  await redis.set(`product:${row.id}`, JSON.stringify(row), "EX", 600);
  return row;
}

const misses = new Map<number, Promise<Product>>();

export async function getProduct(env: Env, id: number): Promise<Product> {
  const load = async (): Promise<Product> =>
    (await cached(env, id)) ?? store(env, (await env.db.getProduct(id))!);
  // A hit takes no lock. A miss looks again under it, since the last holder has probably filled the entry.
  const found = await (misses.get(id) ?? cached(env, id));
  if (found) return found;
  const miss = withLock(env, id, load).finally(() => misses.delete(id));
  misses.set(id, miss);
  return miss;
}

export async function updateProduct(env: Env, id: number, changes: Changes): Promise<void> {
  await withLock(env, id, async () => {
    // Now a crash or a lost reply leaves a miss, not an old row. The lock keeps readers from refilling it.
    await env.redis.del(`product:${id}`);
    await store(env, await env.db.updateProduct(id, changes));
  });
}
