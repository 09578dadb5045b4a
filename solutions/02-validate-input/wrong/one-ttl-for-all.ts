// Mistake: puts every client in one set, which has one TTL.
// Fails: block-ends
// Reason: The request from {client} on {on} at {at} ms gave status {status}, though that client was blocked at {since} ms for {seconds} s.
import type { Env, Product } from "cachelab";

type Reply = { status: 200; product: Product } | { status: 400 | 403 | 404 };

const TTL_SECONDS = 600;

function parseId(raw: unknown): number | null {
  if (typeof raw !== "string" && typeof raw !== "number") return null;
  if (!/^[1-9][0-9]*$/.test(String(raw))) return null;
  const id = Number(raw);
  return Number.isSafeInteger(id) ? id : null;
}

export async function handleRequest({ redis, db }: Env, client: string, rawId: unknown): Promise<Reply> {
  const id = parseId(rawId);
  if (id === null) return { status: 400 };
  if (await redis.sismember("blocked", client)) return { status: 403 };

  const cached = await redis.get(`product:${id}`);
  if (cached !== null) return { status: 200, product: JSON.parse(cached) };

  const product = await db.getProduct(id);
  if (!product) return { status: 404 };
  await redis.set(`product:${id}`, JSON.stringify(product), "EX", TTL_SECONDS);
  return { status: 200, product };
}

export async function blockClient({ redis }: Env, client: string, seconds: number): Promise<void> {
  await redis.multi().sadd("blocked", client).expire("blocked", seconds).exec();
}
