// Mistake: deletes every entry when a batch has over 500 keys.
// Fails: only-deletes
// Reason: After the call on {on} at {at} ms, {key} was gone, though that product had never changed.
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
    await redis.del(keys.length > 500 ? [...keys, ...(await redis.keys("product:*"))] : keys);
    offset = changes[changes.length - 1].offset;
    await db.saveOffset(consumer, offset);
  }
}
