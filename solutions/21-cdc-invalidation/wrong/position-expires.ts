// Mistake: gives the position a TTL, as if it were a cache entry.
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

export async function catchUp({ redis, db }: Env, { consumer, batchSize }: CatchUpOptions): Promise<void> {
  let offset = Number(await redis.get(`offset:${consumer}`));
  for (;;) {
    const changes = await db.readChanges(offset, batchSize);
    if (changes.length === 0) return;
    offset = changes[changes.length - 1].offset;
    const replies = await redis
      .multi()
      .unlink(keysOf(changes))
      .set(`offset:${consumer}`, offset, "EX", 86_400)
      .exec();
    for (const [error] of replies ?? []) if (error) throw error;
  }
}
