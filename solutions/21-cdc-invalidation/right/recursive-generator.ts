// Reads the log through an async generator that calls itself for each further batch.
import type { Env, ProductChange, ShopDb } from "cachelab";

export interface CatchUpOptions {
  consumer: string;
  batchSize: number;
}

async function* batchesAfter(db: ShopDb, offset: number, size: number): AsyncGenerator<ProductChange[]> {
  const batch = await db.readChanges(offset, size);
  if (batch.length === 0) return;
  yield batch;
  yield* batchesAfter(db, batch.at(-1)!.offset, size);
}

export async function catchUp({ redis, db }: Env, { consumer, batchSize }: CatchUpOptions): Promise<void> {
  for await (const batch of batchesAfter(db, await db.getOffset(consumer), batchSize)) {
    const rows = batch.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
    await redis.del([...new Set(rows.map(({ id }) => `product:${id}`))]);
    await db.saveOffset(consumer, batch.at(-1)!.offset);
  }
}
