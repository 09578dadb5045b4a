// Mistake: starts its rotation again only on the next call, so the last sample of a round is short.
// Fails: turns
// Reason: Of {entries} entries {wrong} are wrong, and sampleSize is {sampleSize}. The call on {on} gave {checked} for checked, and a list of {length} with {listed} of the wrong ones in it.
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
  const last = Number(await redis.get("reconcile:last"));
  const ids = [...found].sort((a, b) => a - b);
  const rest = ids.filter((id) => id > last);
  const sample = (rest.length > 0 ? rest : ids).slice(0, size);
  await redis.set("reconcile:last", sample.at(-1) ?? 0);
  return sample;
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
  const deleted = await Promise.all(
    suspects.map((id) => env.redis.call("DELEX", keyOf(id), "IFEQ", entries.get(id)!)),
  );
  const drifted = suspects.filter((_, index) => deleted[index] === 1);

  return { checked: entries.size, drifted };
}
