// Mistake: takes over 100 suspects for proof of drift, and does not wait for their writers.
// Fails: under-way
// Reason: The call on {on} at {at} ms listed product {id}, which had no wrong entry but for a write under way.
import { randomInt } from "node:crypto";
import { sleep, type Env, type Product } from "cachelab";

export interface ReconcileOptions {
  sampleSize: number;
  /** Every writer deletes its entry less than this long after it commits. */
  graceMs: number;
}

export interface Report {
  checked: number;
  drifted: number[];
}

const FIELDS = ["id", "name", "price", "version"] as const;

const keyOf = (id: number): string => `product:${id}`;

async function sampleIds({ redis }: Env, size: number): Promise<number[]> {
  // A set, because SCAN may give a key twice.
  const found = new Set<number>();
  for await (const keys of redis.scanStream({ match: "product:*", count: 1000 })) {
    for (const key of keys) if (/^product:\d+$/.test(key)) found.add(Number(key.split(":")[1]));
  }
  // SCAN's order is the same every time, so its first keys are no sample.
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
  // Entries before rows. Any write that explains a difference has then committed before the wait begins.
  const entries = await readEntries(env, ids);
  const rows = new Map((await env.db.getProducts(ids)).map((row) => [row.id, row]));
  const suspects = [...entries].filter(([id, text]) => !isRight(text, rows.get(id))).map(([id]) => id);

  if (suspects.length > 0 && suspects.length <= 100) await sleep(graceMs);
  // That write's delete has landed by now. Comparing with the row again could catch the next write midway.
  const later = await readEntries(env, suspects);
  const drifted = suspects.filter((id) => later.get(id) === entries.get(id));

  // Storing the row instead would be a slow fill of our own.
  if (drifted.length > 0) await env.redis.del(drifted.map(keyOf));
  return { checked: entries.size, drifted };
}
