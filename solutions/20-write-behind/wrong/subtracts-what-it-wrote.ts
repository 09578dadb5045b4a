// Mistake: subtracts the counts after the write, so two flushers both send them.
// Fails: overlap
// Reason: After the flush on {on} at {at} ms, the database's count for product {id} is {stored}. Its views so far come to only {made}.
import type { Env } from "cachelab";

const asCounts = (fields: Record<string, string>): Record<number, number> =>
  Object.fromEntries(Object.entries(fields).map(([id, count]) => [id, Number(count)]));

export async function recordView({ redis }: Env, id: number): Promise<void> {
  await redis.hincrby("views", String(id), 1);
}

export async function flush({ redis, db }: Env): Promise<void> {
  const counts = Object.entries(asCounts(await redis.hgetall("views"))).filter(([, count]) => count > 0);
  if (counts.length === 0) return;
  await db.addViews(Object.fromEntries(counts));
  for (const [id, count] of counts) await redis.hincrby("views", id, -count);
}
