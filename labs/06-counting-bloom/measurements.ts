import { contracts, must, type LabWorld } from "cachelab/spec";
import type * as Answer from "./starter";

type World = LabWorld<typeof Answer>;

/** Consecutive ids, on which a weak hash does worst. */
const itemsFrom = (first: number, count: number): string[] =>
  Array.from({ length: count }, (_, index) => `product:${first + index}`);

async function mostGiveFalse(ask: (item: string) => Promise<unknown>, items: string[]): Promise<void> {
  const facts = { found: 0, asked: items.length };
  for (const item of items) if (await ask(item)) facts.found++;
  must(
    facts.found < items.length / 2,
    "{found} of {asked} items that are not in the filter gave true.",
    facts,
  );
}

export async function countsAreScattered(world: World): Promise<void> {
  const a = world.instance();
  async function scatter(counters: number, hashes: number, count: number): Promise<number[]> {
    const filter = { key: `filter:${counters}`, counters, hashes };
    for (const item of itemsFrom(41_000, count)) await a.add(filter, item);
    const stored = await contracts.readFilter(world, filter.key, 4);
    contracts.isLastingString(stored);
    const counts = [...stored.cells.values()];
    const [sum, raises] = [counts.reduce((total, each) => total + each, 0), count * hashes];
    must(
      sum > raises - count && sum <= raises,
      "With hashes {hashes}, {count} items should add about {raises} to the 4-bit counters. They added {sum}.",
      { hashes, count, raises, sum },
    );
    contracts.cellsAreScattered(stored, counters, hashes, count);
    await mostGiveFalse((item) => a.mightContain(filter, item), itemsFrom(41_000 + count, 16));
    return counts;
  }
  await scatter(200_000, 10, 100);
  const counts = await scatter(400, 4, 40);
  const timesSeen = (value: number): number => counts.filter((each) => each === value).length;
  const points = [1, 2, 3, 4, 5].map((value): [string, number] => [String(value), timesSeen(value)]);
  const title = "Your counters in use after 40 adds";
  world.plot({ kind: "bar", title, x: "value", y: "counters", series: [{ name: "counters", points }] });
}

/** One item has filled its counters. */
export async function othersAreStillForgotten(world: World): Promise<void> {
  const [a, others] = [world.instance(), itemsFrom(41_000, 12)];
  const filter = { key: "filter", counters: 1000, hashes: 3 };
  for (const item of [...others, ...Array(16).fill("popular")]) await a.add(filter, item);
  for (const item of others) await a.remove(filter, item);
  await mostGiveFalse((item) => a.mightContain(filter, item), others);
}
