// Mistake: saves the position only when the log is drained.
// Fails: crash
// Reason: After the crash, {on} read {repeated} changes whose entries had been deleted. The crashed call's batchSize was {batchSize}.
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
    if (changes.length === 0) return db.saveOffset(consumer, offset);
    await redis.del(keysOf(changes));
    offset = changes[changes.length - 1].offset;
  }
}
