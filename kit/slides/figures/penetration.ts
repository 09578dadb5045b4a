import { BloomFilter, predictedErrorRate, strangers } from "../bloom-filter";
import { LOAD, penetration } from "../runs/failures";
import { nullCachingReader, plainReader } from "../runs/readers";
import { tableFigure, type Figure } from "./figure";
import { failedIn, loadFigure } from "./load-figure";

export async function nullCaching(): Promise<Figure> {
  const plain = await penetration(plainReader);
  const marked = await penetration(nullCachingReader);
  const runs = { "no defence": plain, "absence cached": marked };
  return {
    html: await loadFigure(`${LOAD.attackIds} absent ids, asked for again and again`, "queries", runs),
    before: plain.queries.length,
    after: marked.queries.length,
  };
}

export async function freshIds(): Promise<Figure> {
  const run = await penetration(nullCachingReader, 1e9);
  return {
    html: await loadFigure("A new absent id in each request", "queries", { "absence cached": run }),
    marks: run.events.filter(({ name, instance }) => instance && name === "set").length,
    failed: failedIn(run),
  };
}

export async function bloomExample(): Promise<Figure> {
  const added = [41, 42, 43];
  const filter = new BloomFilter(16, 2, added);
  const others = Array.from({ length: 100 }, (_, index) => 100 + index);
  const tested = [
    added[0],
    ...[false, true].map((passes) => others.find((id) => filter.mayContain(id) === passes)!),
  ];
  const rows = tested.map((id) => ({
    test: `id ${id}`,
    "its bits": filter.positionsOf(id).join(" and "),
    answer: filter.mayContain(id)
      ? `maybe${added.includes(id) ? "" : " (a false positive)"}`
      : "certainly absent",
  }));
  const setBits = [...filter.setBits].sort((a, b) => a - b).join(", ");
  return { html: tableFigure(rows), added: added.join(", "), setBits };
}

export async function bloomSizes(): Promise<Figure> {
  const ids = Array.from({ length: 10_000 }, (_, id) => id);
  const absent = strangers(500_000);
  const percent = (share: number): string => `${(100 * share).toPrecision(2)}%`;
  const rows = [0.01, 0.001, 0.0001].map((target) => {
    const bitsPerItem = -Math.log(target) / Math.LN2 ** 2;
    const hashes = Math.round(bitsPerItem * Math.LN2);
    const filter = new BloomFilter(Math.ceil(bitsPerItem * ids.length), hashes, ids);
    return {
      "bits per item": Number(bitsPerItem.toFixed(1)),
      hashes,
      formula: percent(predictedErrorRate(filter.bits, hashes, ids.length)),
      measured: percent(filter.falsePositives(absent).length / absent.length),
      "MB for 100 million": Math.round((bitsPerItem * 100) / 8),
    };
  });
  return { html: tableFigure(rows), items: ids.length, probes: absent.length };
}
