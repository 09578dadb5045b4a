// Mistake: saves the next offset to read, though readChanges starts after the one it is given.
// Fails: clears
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
    await redis.del(keysOf(changes));
    offset = changes[changes.length - 1].offset + 1;
    await db.saveOffset(consumer, offset);
  }
}
