// Mistake: compares afresh at the second look, and so catches a busy row in another write.
// Fails: busy
// Reason: The call on {on} at {at} ms listed product {id}, which had no wrong entry but for a write under way.
import { randomInt } from "node:crypto";
import { sleep, type Env, type Product } from "cachelab";

export interface ReconcileOptions {
  sampleSize: number;
  graceMs: number;
}

export interface Report {
  checked: number;
  drifted: number[];
}

const FIELDS = ["id", "name", "price", "version"] as const;

const keyOf = (id: number): string => `product:${id}`;

async function sampleIds({ redis }: Env, size: number): Promise<number[]> {
  const found = new Set<number>();
  for await (const keys of redis.scanStream({ match: "product:*", count: 1000 })) {
    for (const key of keys) if (/^product:\d+$/.test(key)) found.add(Number(key.split(":")[1]));
  }
  const ids = [...found];
  return Array.from({ length: Math.min(size, ids.length) }, () => ids.splice(randomInt(ids.length), 1)[0]);
}

async function readEntries({ redis }: Env, ids: number[]): Promise<Map<number, string>> {
  const texts = ids.length > 0 ? await redis.mget(ids.map(keyOf)) : [];
  return new Map(texts.flatMap((text, index) => (text === null ? [] : [[ids[index], text]])));
}

function isRight(text: string, row: Product | undefined): boolean {
  try {
    const cached = JSON.parse(text);
    return row ? FIELDS.every((field) => cached?.[field] === row[field]) : cached === null;
  } catch {
    return false;
  }
}

export async function reconcile(env: Env, { sampleSize, graceMs }: ReconcileOptions): Promise<Report> {
  const ids = await sampleIds(env, sampleSize);
  const entries = await readEntries(env, ids);
  const rows = new Map((await env.db.getProducts(ids)).map((row) => [row.id, row]));
  const suspects = [...entries].filter(([id, text]) => !isRight(text, rows.get(id))).map(([id]) => id);

  if (suspects.length > 0) await sleep(graceMs);
  const later = await readEntries(env, suspects);
  const rowsLater = new Map((await env.db.getProducts(suspects)).map((row) => [row.id, row]));
  const drifted = [...later].filter(([id, text]) => !isRight(text, rowsLater.get(id))).map(([id]) => id);

  if (drifted.length > 0) await env.redis.del(drifted.map(keyOf));
  return { checked: entries.size, drifted };
}
