// Mistake: takes turns inside one process only.
// Fails: slow-write
// Reason: The read on {on} at {at} ms gave {given}, though the write of {written} had resolved before it began.
import type { Changes, Env, Product } from "cachelab";

const queues = new Map<number, Promise<unknown>>();

function withLock<Result>(_env: Env, id: number, work: () => Promise<Result>): Promise<Result> {
  const turn = (queues.get(id) ?? Promise.resolve()).then(work);
  queues.set(
    id,
    turn.catch(() => {}),
  );
  return turn;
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
