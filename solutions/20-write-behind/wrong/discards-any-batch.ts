// Mistake: deletes whichever batch is there.
// Fails: overlap
// Reason: After the flush on {on} at {at} ms, the database's count for product {id} is {stored}. It should have reached {owed} by then.
import { randomUUID } from "node:crypto";
import type { Env } from "cachelab";

const PENDING = "views:pending";
const BATCH = "views:batch";

const SEAL = `
  if redis.call("EXISTS", KEYS[2]) == 0 and redis.call("EXISTS", KEYS[1]) == 1 then
    redis.call("RENAME", KEYS[1], KEYS[2])
    redis.call("HSET", KEYS[2], "id", ARGV[1])
  end`;

export async function recordView({ redis }: Env, id: number): Promise<void> {
  await redis.hincrby(PENDING, String(id), 1);
}

export async function flush({ redis, db }: Env): Promise<void> {
  await redis.eval(SEAL, 2, PENDING, BATCH, randomUUID());
  const { id: batchId, ...fields } = await redis.hgetall(BATCH);
  if (!batchId) return;
  const counts = Object.fromEntries(Object.entries(fields).map(([id, count]) => [id, Number(count)]));
  await db.addViews(counts, batchId);
  await redis.del(BATCH);
}
