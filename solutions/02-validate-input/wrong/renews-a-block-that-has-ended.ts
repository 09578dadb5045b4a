// Mistake: a second block only sets the TTL of the first, which may have ended since it was seen.
// Fails: blocked
// Reason: The request from {client} on {on} at {at} ms gave status {status}, though that client was blocked at {since} ms for {seconds} s.
import type { Env, Product } from "cachelab";

type Reply = { status: 200; product: Product } | { status: 400 | 403 | 404 };

const TTL_SECONDS = 600;

// The prefix keeps a name that the client chose away from our other keys.
const blockKey = (client: string): string => `blocked:${client}`;

function parseId(raw: unknown): number | null {
  // String([7]) is "7" too, so the type comes first.
  if (typeof raw !== "string" && typeof raw !== "number") return null;
  // One spelling for each id, or "07" and "7.0" would be cache keys of their own.
  if (!/^[1-9][0-9]*$/.test(String(raw))) return null;
  const id = Number(raw);
  // The limit is that of the type. Today's highest id would shut out tomorrow's products.
  return Number.isSafeInteger(id) ? id : null;
}

export async function handleRequest({ redis, db }: Env, client: string, rawId: unknown): Promise<Reply> {
  const id = parseId(rawId);
  if (id === null) return { status: 400 };
  if (await redis.exists(blockKey(client))) return { status: 403 };

  const cached = await redis.get(`product:${id}`);
  if (cached !== null) return { status: 200, product: JSON.parse(cached) };

  const product = await db.getProduct(id);
  if (!product) return { status: 404 };
  await redis.set(`product:${id}`, JSON.stringify(product), "EX", TTL_SECONDS);
  return { status: 200, product };
}

export async function blockClient({ redis }: Env, client: string, seconds: number): Promise<void> {
  if (await redis.exists(blockKey(client))) await redis.expire(blockKey(client), seconds);
  else await redis.set(blockKey(client), "1", "EX", seconds);
}
