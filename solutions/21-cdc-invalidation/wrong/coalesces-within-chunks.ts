// Mistake: removes repeated keys only within each chunk of 500 changes.
// Fails: batches
// Reason: The call on {on} at {at} ms deleted {key} {deletes} times. With a batchSize of {batchSize}, its changes allow at most {most}.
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
    for (let at = 0; at < changes.length; at += 500) await redis.del(keysOf(changes.slice(at, at + 500)));
    offset = changes[changes.length - 1].offset;
    await db.saveOffset(consumer, offset);
  }
}
