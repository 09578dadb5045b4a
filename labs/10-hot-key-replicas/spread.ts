import { isRow, must, slotsOf, type LabInstance, type LabWorld } from "cachelab/spec";
import type * as Answer from "./starter";

type World = LabWorld<typeof Answer>;

/** Hits come in rounds of `size` that start together, each after `others` reads of another id. */
interface Traffic {
  copies: number;
  size: number;
  others: number;
  fewestHits: number;
  /** Too dear to count unless a first round leaves most of the copies unused. */
  isLarge?: boolean;
}

const TRAFFIC: Traffic[] = [
  { copies: 5, size: 225, others: 0, fewestHits: 225 },
  { copies: 3, size: 15, others: 0, fewestHits: 60 },
  { copies: 4, size: 1, others: 3, fewestHits: 8 },
  { copies: 34, size: 34, others: 0, fewestHits: 34 },
  { copies: 120, size: 120, others: 0, fewestHits: 120, isLarge: true },
];
// A random choice overfills a slot at this many hits a copy about once in 10⁷, and it would have to every time.
const MOST_HITS_PER_COPY = 45;
// Two copies of one product may share a slot by chance, so an uneven spread must show for each of these.
const PRODUCTS_TRIED = 3;

const busiest = (counts: Map<number, number>): [number, number] => [...counts].sort((a, b) => b[1] - a[1])[0];
const total = (counts: Map<number, number>): number =>
  [...counts.values()].reduce((sum, count) => sum + count);
const isEven = (counts: Map<number, number>, copies: number): boolean =>
  busiest(counts)[1] * copies <= 2 * total(counts);

/** The commands of a new product's hits, by slot. It stops once they have spread, which is soon if they do. */
async function countHits(
  world: World,
  a: LabInstance<typeof Answer>,
  traffic: Traffic,
): Promise<Map<number, number>> {
  const { copies, size, others, fewestHits } = traffic;
  const [row, other] = [world.anyProduct(), world.anyProduct()];
  const read = (id: number, length: number): Promise<unknown[]> =>
    Promise.all(Array.from({ length }, () => a.getProduct(id, { copies })));
  const counts = new Map<number, number>();
  for (const length of [1, Math.min(size, 5 * copies)]) await read(row.id, length);
  for (let [hits, coldRounds, round] = [0, 0, 0]; hits < MOST_HITS_PER_COPY * copies; round++) {
    await read(other.id, others);
    // Lets fills that were not awaited land. It varies, so that the clock keeps no beat with the rounds.
    await world.sleep(20 + copies + ((round * round) % 7));
    const [before, queries] = [world.events.length, world.db.queries];
    for (const given of await read(row.id, size))
      must(isRow(given, row), "A read gave {given}, and the database has {row}.", { given, row });
    if (world.db.queries > queries) {
      must(
        ++coldRounds <= 2 * copies,
        "With {copies} copies, reads of one product still queried after {count} rounds of misses.",
        { copies, count: coldRounds - 1 },
      );
      continue;
    }
    const slots = world.events.slice(before).flatMap(slotsOf);
    must(
      slots.length >= size,
      "Every hit must read from Redis. Hits: {size}. Commands that named a key: {count}.",
      { size, count: slots.length },
    );
    for (const slot of slots) counts.set(slot, (counts.get(slot) ?? 0) + 1);
    hits += size;
    if (counts.size > copies || (hits >= fewestHits && isEven(counts, copies))) break;
  }
  return counts;
}

async function reachesHalfTheCopies(
  world: World,
  a: LabInstance<typeof Answer>,
  copies: number,
): Promise<boolean> {
  const { id } = world.anyProduct();
  await Promise.all(Array.from({ length: copies }, () => a.getProduct(id, { copies })));
  return 2 * new Set(world.events.flatMap(slotsOf)).size >= copies;
}

export async function hitsSpreadEvenly(world: World): Promise<void> {
  const [a, traffic] = [world.instance(), world.eachOf(TRAFFIC)];
  const { copies, size, others, isLarge } = traffic;
  if (isLarge && (await reachesHalfTheCopies(world, a, copies))) return;
  let counts = await countHits(world, a, traffic);
  for (let tries = 1; tries < PRODUCTS_TRIED && !isEven(counts, copies); tries++)
    counts = await countHits(world, a, traffic);

  const points = [...counts]
    .sort(([x], [y]) => x - y)
    .map(([slot, count]): [string, number] => [`${slot}`, count]);
  const title = `Where the hits of one product went, with ${copies} copies`;
  world.plot({
    kind: "bar",
    title,
    x: "cluster slot",
    y: "commands",
    series: [{ name: "commands", points }],
  });
  must(counts.size <= copies, "The hits of one product used {used} slots, with {copies} copies.", {
    used: counts.size,
    copies,
  });
  const [slot, count] = busiest(counts);
  const values = { slot, count, all: total(counts), copies, size, others };
  must(
    isEven(counts, copies) || others > 0,
    "With hits that start together, slot {slot} got {count} of one product's {all} commands. Its fair share is 1 in {copies}.",
    values,
  );
  must(
    isEven(counts, copies),
    "With {others} reads of another id before each hit, slot {slot} got {count} of one product's {all} commands. Its fair share is 1 in {copies}.",
    values,
  );
}
