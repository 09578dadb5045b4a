// Mistake: reads the whole log into memory.
// Fails: batches
// Reason: The call on {on} at {at} ms read changes with a limit of {limit}, and its batchSize is {batchSize}.
import type { Env, ProductChange } from "cachelab";

export interface CatchUpOptions {
  consumer: string;
  batchSize: number;
}

function keysOf(changes: ProductChange[]): string[] {
  const rows = changes.flatMap(({ before, after }) => [before, after]).filter((row) => row !== null);
  return [...new Set(rows.map(({ id }) => `product:${id}`))];
}

export async function catchUp({ redis, db }: Env, { consumer }: CatchUpOptions): Promise<void> {
  let offset = await db.getOffset(consumer);
  for (;;) {
    const changes = await db.readChanges(offset, 1_000_000);
    if (changes.length === 0) return;
    await redis.del(keysOf(changes));
    offset = changes[changes.length - 1].offset;
    await db.saveOffset(consumer, offset);
  }
}
