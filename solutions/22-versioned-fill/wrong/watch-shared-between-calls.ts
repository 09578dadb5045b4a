// Mistake: lets two calls share one connection's WATCH, which the first EXEC ends for both.
// Fails: races
// Reason: The lookUp on {on} at {at} ms gave {given}, though {row} was filled at {filledAt} ms and no higher version had been invalidated.
import type { Env, Product } from "cachelab";

const TTL_SECONDS = 600;

const keyOf = (id: number): string => `product:${id}`;

interface Entry {
  version: number;
  row: Product | null;
}

const rank = ({ version, row }: Entry): number => (row ? version : version - 0.5);

async function offer({ redis }: Env, id: number, entry: Entry): Promise<void> {
  for (;;) {
    await redis.watch(keyOf(id));
    const text = await redis.get(keyOf(id));
    if (text !== null && rank(JSON.parse(text)) >= rank(entry)) return void (await redis.unwatch());
    if (await redis.multi().set(keyOf(id), JSON.stringify(entry), "EX", TTL_SECONDS).exec()) return;
  }
}

export async function lookUp({ redis }: Env, id: number): Promise<Product | null> {
  const text = await redis.get(keyOf(id));
  return text === null ? null : JSON.parse(text).row;
}

export const fill = (env: Env, row: Product): Promise<void> =>
  offer(env, row.id, { version: row.version, row });

export const invalidate = (env: Env, id: number, version: number): Promise<void> =>
  offer(env, id, { version, row: null });
