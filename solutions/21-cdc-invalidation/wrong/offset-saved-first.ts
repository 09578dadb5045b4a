// Mistake: saves the position before the deletes.
// Fails: crash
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
  for (;;) {
    const changes = await db.readChanges(offset, batchSize);
    if (changes.length === 0) return;
    offset = changes[changes.length - 1].offset;
    await db.saveOffset(consumer, offset);
    await redis.del(keysOf(changes));
  }
}
