// Mistake: sends a DEL for every change.
// Fails: batches
// Reason: The call on {on} at {at} ms deleted {key} {deletes} times. With a batchSize of {batchSize}, its changes allow at most {most}.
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
    await Promise.all(changes.map((change) => redis.del(keysOf([change]))));
    offset = changes[changes.length - 1].offset;
    await db.saveOffset(consumer, offset);
  }
}
