// Mistake: deletes a large batch in chunks, and looks only at how the last one ended.
// Fails: clears
// Reason: When the call on {on} at {at} ms resolved, {key} held {held}, and the database had {row} since before the call.
import type { Env, ProductChange } from "cachelab";

export interface CatchUpOptions {
  /** The name under which the position in the log is kept. */
  consumer: string;
  batchSize: number;
}

// Both images: a delete has only `before`, an insert only `after`, and an update may change the id.
function keysOf(changes: ProductChange[]): string[] {
  const rows = changes.flatMap(({ before, after }) => [before, after]).filter((row) => row !== null);
  return [...new Set(rows.map(({ id }) => `product:${id}`))];
}

export async function catchUp({ redis, db }: Env, { consumer, batchSize }: CatchUpOptions): Promise<void> {
  let offset = await db.getOffset(consumer);
  for (;;) {
    const changes = await db.readChanges(offset, batchSize);
    if (changes.length === 0) return;
    // Delete first. A crash before the save then repeats a batch, which costs only a few misses.
    const keys = keysOf(changes);
    if (keys.length > 500) await Promise.allSettled([redis.del(keys.splice(0, 500))]);
    await redis.del(keys);
    offset = changes[changes.length - 1].offset;
    await db.saveOffset(consumer, offset);
  }
}
