// Mistake: gives a batch up once it has been tried 50 times.
// Fails: failed-write
// Reason: After the flush on {on} at {at} ms, the database's count for product {id} is {stored}. It should have reached {owed} by then.
import { randomUUID } from "node:crypto";
import type { Env } from "cachelab";

const PENDING = "views:pending";
const BATCH = "views:batch";

// A batch gets its id in the step that seals it, so whoever sends it sends the same counts under the same id.
const SEAL = `
  if redis.call("EXISTS", KEYS[2]) == 0 and redis.call("EXISTS", KEYS[1]) == 1 then
    redis.call("RENAME", KEYS[1], KEYS[2])
    redis.call("HSET", KEYS[2], "id", ARGV[1])
  end`;
// After a stall, the batch in Redis may be a newer one that has not been written yet.
const DISCARD = `if redis.call("HGET", KEYS[1], "id") == ARGV[1] then redis.call("DEL", KEYS[1]) end`;
const COUNT_TRY = `if redis.call("HGET", KEYS[1], "id") == ARGV[1] then redis.call("HINCRBY", KEYS[1], "tries", 1) end`;

export async function recordView({ redis }: Env, id: number): Promise<void> {
  await redis.hincrby(PENDING, String(id), 1);
}

/** Sends the batch that an earlier flush left behind, or else a new one. */
export async function flush({ redis, db }: Env): Promise<void> {
  await redis.eval(SEAL, 2, PENDING, BATCH, randomUUID());
  const { id: batchId, tries, ...fields } = await redis.hgetall(BATCH);
  if (!batchId) return;
  const counts = Object.fromEntries(Object.entries(fields).map(([id, count]) => [id, Number(count)]));
  if (Number(tries) >= 50) return void (await redis.eval(DISCARD, 1, BATCH, batchId));
  await redis.eval(COUNT_TRY, 1, BATCH, batchId);
  await db.addViews(counts, batchId);
  await redis.eval(DISCARD, 1, BATCH, batchId);
}
