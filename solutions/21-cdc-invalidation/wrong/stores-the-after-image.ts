// Mistake: stores after-images, which are old rows whenever the consumer is behind.
// Fails: only-deletes
// Reason: At {at} ms your code stored {key} or changed its TTL. It should only delete.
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
    const last = changes[changes.length - 1].after;
    if (last) await redis.set(`product:${last.id}`, JSON.stringify(last), "EX", 600);
    offset = changes[changes.length - 1].offset;
    await db.saveOffset(consumer, offset);
  }
}
