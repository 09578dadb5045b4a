// Mistake: trusts its own copy of the position, though another instance may have moved on.
// Fails: position
// Reason: The call on {on} at {at} ms read the change at offset {offset}, which an earlier call for its consumer had finished with.
import type { Env, ProductChange } from "cachelab";

export interface CatchUpOptions {
  consumer: string;
  batchSize: number;
}

function keysOf(changes: ProductChange[]): string[] {
  const rows = changes.flatMap(({ before, after }) => [before, after]).filter((row) => row !== null);
  return [...new Set(rows.map(({ id }) => `product:${id}`))];
}

const offsets = new Map<string, number>();

export async function catchUp({ redis, db }: Env, { consumer, batchSize }: CatchUpOptions): Promise<void> {
  let offset = offsets.get(consumer) ?? (await db.getOffset(consumer));
  for (;;) {
    const changes = await db.readChanges(offset, batchSize);
    if (changes.length === 0) return;
    await redis.del(keysOf(changes));
    offset = changes[changes.length - 1].offset;
    await db.saveOffset(consumer, offset);
    offsets.set(consumer, offset);
  }
}
