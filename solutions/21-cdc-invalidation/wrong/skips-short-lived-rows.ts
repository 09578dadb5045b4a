// Mistake: skips a row that came and went within one batch, though a reader may have cached it.
// Fails: clears
// Reason: When the call on {on} at {at} ms resolved, {key} held {held}, and the database had {row} since before the call.
import type { Env, ProductChange } from "cachelab";

export interface CatchUpOptions {
  /** The name under which the position in the log is kept. */
  consumer: string;
  batchSize: number;
}

function keysOf(changes: ProductChange[]): string[] {
  const rows = changes.flatMap(({ before, after }) => [before, after]).filter((row) => row !== null);
  const cameAndWent = (id: number): boolean =>
    !changes.find(({ before, after }) => (before ?? after)?.id === id)?.before &&
    changes.some(({ before, after }) => before?.id === id && !after);
  return [...new Set(rows.filter(({ id }) => !cameAndWent(id)).map(({ id }) => `product:${id}`))];
}

export async function catchUp({ redis, db }: Env, { consumer, batchSize }: CatchUpOptions): Promise<void> {
  let offset = await db.getOffset(consumer);
  for (;;) {
    const changes = await db.readChanges(offset, batchSize);
    if (changes.length === 0) return;
    // Delete first. A crash before the save then repeats a batch, which costs only a few misses.
    const keys = keysOf(changes);
    if (keys.length > 0) await redis.del(keys);
    offset = changes[changes.length - 1].offset;
    await db.saveOffset(consumer, offset);
  }
}
