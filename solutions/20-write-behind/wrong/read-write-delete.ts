// Mistake: deletes the counters after the write, with the views that came meanwhile.
// Fails: during
// Reason: After the flush on {on} at {at} ms, the database's count for product {id} is {stored}. It should have reached {owed} by then.
import type { Env } from "cachelab";

const asCounts = (fields: Record<string, string>): Record<number, number> =>
  Object.fromEntries(Object.entries(fields).map(([id, count]) => [id, Number(count)]));

export async function recordView({ redis }: Env, id: number): Promise<void> {
  await redis.hincrby("views", String(id), 1);
}

export async function flush({ redis, db }: Env): Promise<void> {
  const fields = await redis.hgetall("views");
  if (Object.keys(fields).length === 0) return;
  await db.addViews(asCounts(fields));
  await redis.del("views");
}
