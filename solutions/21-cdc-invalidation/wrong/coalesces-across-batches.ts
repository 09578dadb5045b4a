// Mistake: deletes each key once per call, though a reader may have cached it again.
// Fails: during
// Reason: When the call on {on} at {at} ms resolved, {key} held {held}, and the database had {row} since before the call.
import type { Env, ProductChange } from "cachelab";

export interface CatchUpOptions {
  consumer: string;
  batchSize: number;
}

function keysOf(changes: ProductChange[]): string[] {
  const rows = changes.flatMap(({ before, after }) => [before, after]).filter((row) => row !== null);
  return [...new Set(rows.map(({ id }) => `product:${id}`))];
}

export async function catchUp({ redis, db }: Env, { consumer, batchSize }: CatchUpOptions): Promise<void> {
  let offset = await db.getOffset(consumer);
  const deleted = new Set<string>();
  for (;;) {
    const changes = await db.readChanges(offset, batchSize);
    if (changes.length === 0) return;
    const keys = keysOf(changes).filter((key) => !deleted.has(key));
    if (keys.length > 0) await redis.del(keys);
    for (const key of keys) deleted.add(key);
    offset = changes[changes.length - 1].offset;
    await db.saveOffset(consumer, offset);
  }
}
