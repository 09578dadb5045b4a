// Mistake: compares and writes in two steps.
// Fails: races
// Reason: The lookUp on {on} at {at} ms gave {given}, filled at {filledAt} ms, in spite of the invalidation with version {version} at {invalidatedAt} ms.
import type { Env, Product } from "cachelab";

const TTL_SECONDS = 600;

const keyOf = (id: number): string => `product:${id}`;

interface Entry {
  version: number;
  row: Product | null;
}

const rank = ({ version, row }: Entry): number => (row ? version : version - 0.5);

async function offer({ redis }: Env, id: number, entry: Entry): Promise<void> {
  const text = await redis.get(keyOf(id));
  if (text === null || rank(JSON.parse(text)) < rank(entry))
    await redis.set(keyOf(id), JSON.stringify(entry), "EX", TTL_SECONDS);
}

export async function lookUp({ redis }: Env, id: number): Promise<Product | null> {
  const text = await redis.get(keyOf(id));
  return text === null ? null : JSON.parse(text).row;
}

export const fill = (env: Env, row: Product): Promise<void> =>
  offer(env, row.id, { version: row.version, row });

export const invalidate = (env: Env, id: number, version: number): Promise<void> =>
  offer(env, id, { version, row: null });
