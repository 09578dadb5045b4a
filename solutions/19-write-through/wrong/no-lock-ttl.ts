// Mistake: takes a lock that never expires.
// Fails: crash
// Reason: The crash at {crashedAt} ms may hold others up for {crashMs} ms. At {now} ms the call on {on} was still waiting, and no query was running for its product.
import { randomUUID } from "node:crypto";
import { sleep, type Changes, type Env, type Product } from "cachelab";

const RETRY_MS = 40;
const GIVE_UP_MS = 30_000;
const UNLOCK = `if redis.call("GET", KEYS[1]) == ARGV[1] then redis.call("DEL", KEYS[1]) end`;

async function withLock<Result>({ redis }: Env, id: number, work: () => Promise<Result>): Promise<Result> {
  const [lock, token, deadline] = [`lock:${id}`, randomUUID(), Date.now() + GIVE_UP_MS];
  while (!(await redis.set(lock, token, "NX"))) {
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

export async function getProduct(env: Env, id: number): Promise<Product> {
  const load = async (): Promise<Product> =>
    (await cached(env, id)) ?? store(env, (await env.db.getProduct(id))!);
  return (await cached(env, id)) ?? withLock(env, id, load);
}

export async function updateProduct(env: Env, id: number, changes: Changes): Promise<void> {
  await withLock(env, id, async () => {
    await env.redis.del(`product:${id}`);
    await store(env, await env.db.updateProduct(id, changes));
  });
}
