// Mistake: skips updates that leave the price alone, though the entry holds the whole row.
// Fails: clears
// Reason: When the call on {on} at {at} ms resolved, {key} held {held}, and the database had {row} since before the call.
import type { Env, ProductChange } from "cachelab";

export interface CatchUpOptions {
  consumer: string;
  batchSize: number;
}

function keysOf(changes: ProductChange[]): string[] {
  const rows = changes
    .filter(({ before, after }) => before?.price !== after?.price || before?.id !== after?.id)
    .flatMap(({ before, after }) => [before, after])
    .filter((row) => row !== null);
  return [...new Set(rows.map(({ id }) => `product:${id}`))];
}

export async function catchUp({ redis, db }: Env, { consumer, batchSize }: CatchUpOptions): Promise<void> {
  let offset = await db.getOffset(consumer);
  for (;;) {
    const changes = await db.readChanges(offset, batchSize);
    if (changes.length === 0) return;
    if (keysOf(changes).length > 0) await redis.del(keysOf(changes));
    offset = changes[changes.length - 1].offset;
    await db.saveOffset(consumer, offset);
  }
}
