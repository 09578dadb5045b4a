// Mistake: Absent ids share one set whose TTL each new absence renews.
// Fails: new-product
// Reason: The request on {on} at {at} ms gave 404 for id {id}, which has a row. No request in the last hour had come before the row.
import type { Env, Product } from "cachelab";

type Reply = { status: 200; product: Product } | { status: 400 | 403 | 404 };
const keyOf = (id: number): string => `product:${id}`;
const blockKey = (client: string): string => `blocked:${client}`;

export async function handleRequest(env: Env, client: string, raw: unknown): Promise<Reply> {
  if (typeof raw !== "string" && typeof raw !== "number") return { status: 400 };
  if (!/^[1-9][0-9]*$/.test(String(raw))) return { status: 400 };
  const id = Number(raw);
  if (!Number.isSafeInteger(id)) return { status: 400 };
  if (await env.redis.exists(blockKey(client))) return { status: 403 };
  const cached = await env.redis.get(keyOf(id));
  if (cached !== null) return { status: 200, product: JSON.parse(cached) };
  if (await env.redis.sismember("absent", id)) return { status: 404 };
  const row = await env.db.getProduct(id);
  if (!row) {
    await env.redis.multi().sadd("absent", id).expire("absent", 1800).exec();
    return { status: 404 };
  }
  await env.redis.set(keyOf(id), JSON.stringify(row), "EX", 600);
  return { status: 200, product: row };
}

export async function blockClient(env: Env, client: string, seconds: number): Promise<void> {
  await env.redis.set(blockKey(client), "1", "EX", seconds);
}
