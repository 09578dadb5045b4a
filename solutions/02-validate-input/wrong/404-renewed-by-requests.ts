// Mistake: each request renews a remembered 404, so a new product that is in demand stays hidden.
// Fails: new-product
// Reason: The request on {on} at {at} ms gave 404 for id {id}, which has a row. No request in the last hour had come before the row.
import type { Env, Product } from "cachelab";

type Reply = { status: 200; product: Product } | { status: 400 | 403 | 404 };

const TTL_SECONDS = 600;

const blockKey = (client: string): string => `blocked:${client}`;

function parseId(raw: unknown): number | null {
  if (typeof raw !== "string" && typeof raw !== "number") return null;
  if (!/^[1-9][0-9]*$/.test(String(raw))) return null;
  const id = Number(raw);
  return Number.isSafeInteger(id) ? id : null;
}

export async function handleRequest({ redis, db }: Env, client: string, rawId: unknown): Promise<Reply> {
  const id = parseId(rawId);
  if (id === null) return { status: 400 };
  if (await redis.exists(blockKey(client))) return { status: 403 };

  const cached = await redis.get(`product:${id}`);
  if (cached !== null) return { status: 200, product: JSON.parse(cached) };

  const product = (await redis.exists(`absent:${id}`)) ? null : await db.getProduct(id);
  if (!product) {
    await redis.set(`absent:${id}`, "1", "EX", 60);
    return { status: 404 };
  }
  await redis.set(`product:${id}`, JSON.stringify(product), "EX", TTL_SECONDS);
  return { status: 200, product };
}

export async function blockClient({ redis }: Env, client: string, seconds: number): Promise<void> {
  await redis.set(blockKey(client), "1", "EX", seconds);
}
