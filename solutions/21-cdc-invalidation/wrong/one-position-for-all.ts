// Mistake: keeps one position for all consumers.
// Fails: position
// Reason: The call on {on} at {at} ms resolved, though no call for its consumer had read the change at offset {offset}.
import type { Env, ProductChange } from "cachelab";

export interface CatchUpOptions {
  consumer: string;
  batchSize: number;
}

function keysOf(changes: ProductChange[]): string[] {
  const rows = changes.flatMap(({ before, after }) => [before, after]).filter((row) => row !== null);
  return [...new Set(rows.map(({ id }) => `product:${id}`))];
}

export async function catchUp({ redis, db }: Env, { batchSize }: CatchUpOptions): Promise<void> {
  let offset = await db.getOffset("cache");
  for (;;) {
    const changes = await db.readChanges(offset, batchSize);
    if (changes.length === 0) return;
    await redis.del(keysOf(changes));
    offset = changes[changes.length - 1].offset;
    await db.saveOffset("cache", offset);
  }
}
