// Mistake: keeps the running position in a module variable, which calls for two consumers share.
// Fails: position
// Reason: The call on {on} at {at} ms resolved, though no call for its consumer had read the change at offset {offset}.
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

let offset = 0;

export async function catchUp({ redis, db }: Env, { consumer, batchSize }: CatchUpOptions): Promise<void> {
  offset = await db.getOffset(consumer);
  for (;;) {
    const changes = await db.readChanges(offset, batchSize);
    if (changes.length === 0) return;
    // Delete first. A crash before the save then repeats a batch, which costs only a few misses.
    await redis.del(keysOf(changes));
    offset = changes[changes.length - 1].offset;
    await db.saveOffset(consumer, offset);
  }
}
