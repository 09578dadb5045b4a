// Compares in the client, writes with SET IFEQ, and backs off for ever longer after each conflict.
import { sleep, type Env, type Product } from "cachelab";

const TTL_SECONDS = 600;

const keyOf = (id: number): string => `product:${id}`;

interface Entry {
  version: number;
  row: Product | null;
}

const rank = ({ version, row }: Entry): number => (row ? version : version - 0.5);

async function offer({ redis }: Env, id: number, entry: Entry): Promise<void> {
  for (let backoffMs = 150; ; backoffMs *= 2) {
    const text = await redis.get(keyOf(id));
    if (text !== null && rank(JSON.parse(text)) >= rank(entry)) return;
    const condition = text === null ? ["NX"] : ["IFEQ", text];
    if (await redis.call("SET", keyOf(id), JSON.stringify(entry), ...condition, "EX", TTL_SECONDS)) return;
    await sleep(backoffMs * (1 + Math.random()));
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
