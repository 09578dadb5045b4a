// Mistake: guards the two steps with a lock, which a stalled holder outlives.
// Fails: stall
// Reason: While {stalled} was stalled, the call of {name} on {on} at {at} ms took {ms} ms.
import { sleep, type Env, type Product } from "cachelab";

const TTL_SECONDS = 600;

const keyOf = (id: number): string => `product:${id}`;

interface Entry {
  version: number;
  row: Product | null;
}

const rank = ({ version, row }: Entry): number => (row ? version : version - 0.5);

async function offer({ redis }: Env, id: number, entry: Entry): Promise<void> {
  while (!(await redis.set(`lock:${id}`, "held", "PX", 500, "NX"))) await sleep(10);
  const text = await redis.get(keyOf(id));
  if (text === null || rank(JSON.parse(text)) < rank(entry))
    await redis.set(keyOf(id), JSON.stringify(entry), "EX", TTL_SECONDS);
  await redis.del(`lock:${id}`);
}

export async function lookUp({ redis }: Env, id: number): Promise<Product | null> {
  const text = await redis.get(keyOf(id));
  return text === null ? null : JSON.parse(text).row;
}

export const fill = (env: Env, row: Product): Promise<void> =>
  offer(env, row.id, { version: row.version, row });

export const invalidate = (env: Env, id: number, version: number): Promise<void> =>
  offer(env, id, { version, row: null });
