import { contracts, InFull, must, type LabWorld } from "cachelab/spec";
import { answersTo } from "./answers";
import { MOST_ITEMS, type Filter, type Use } from "./histories";
import type * as Answer from "./starter";

type World = LabWorld<typeof Answer>;
type OpenFilter = {
  key: string;
  add(items: string[]): Promise<void>;
  found(items: string[]): Promise<string[]>;
};

// A sound filter gives about 4 in 500. Even at 1.2%, over 28 happens less than once in 10⁹.
const STRANGERS = 500;
const MOST_FALSE_POSITIVES = 28;

/** Pairs of items that a hash of a cleaned, cut or sorted item would mix up. */
const LOOKALIKES: ((id: string) => [member: string, stranger: string])[] = [
  (id) => [`user:${id}`, `User:${id}`],
  (id) => [`tag:${id}`, `tag:${id} `],
  (id) => [`sku:${id}`, `sku_${id}`],
  (id) => [id, `0${id}`],
  (id) => [`ab:${id}`, `ba:${id}`],
  (id) => [`商店${id}`, `商品${id}`],
  (id) => [`é${id}`, `e\u0301${id}`],
  (id) => [`${id}${"/long".repeat(52)}1`, `${id}${"/long".repeat(52)}2`],
  (id) => [`1${"/long".repeat(52)}${id}`, `2${"/long".repeat(52)}${id}`],
];

/** Consecutive ids, on which a weak hash does worst. The seed has no say, or it would decide a close case. */
const anyItems = (count: number, prefix: string = "product:"): string[] =>
  Array.from({ length: count }, (_, index) => `${prefix}${41_000 + index}`);

/** A new filter, with one instance that adds to it. Each question goes to a new one, which can remember nothing. */
function open(world: World, bits: number, hashes: number): OpenFilter {
  const a = world.instance();
  const filter: Filter = { key: `filter:${world.random.hex(6)}`, bits, hashes };
  return {
    key: filter.key,
    async add(items: string[]): Promise<void> {
      for (let from = 0; from < items.length; from += MOST_ITEMS)
        await a.add(filter, items.slice(from, from + MOST_ITEMS));
    },
    async found(items: string[]): Promise<string[]> {
      const b = world.instance();
      const answers: boolean[] = [];
      while (answers.length < items.length) {
        const ask = b.mightContain(filter, items.slice(answers.length, answers.length + MOST_ITEMS));
        await ask;
        answers.push(...answersTo(ask as Use));
      }
      world.stop(b);
      return items.filter((_, index) => answers[index]);
    },
  };
}

export async function bitsAreScattered(world: World): Promise<void> {
  for (const [bits, hashes, items] of [
    [57, 2, 100],
    [200_003, 1, 300],
    [2_000_000, 4, 400],
  ]) {
    const { key, add } = open(world, bits, hashes);
    await add(anyItems(items));
    contracts.cellsAreScattered(await contracts.readFilter(world, key, 1), bits, hashes, items);
  }
}

export async function everyBitCounts(world: World): Promise<void> {
  const { key, add, found } = open(world, 5000, 16);
  const [item] = anyItems(1);
  await add([item]);
  for (const at of (await contracts.readFilter(world, key, 1)).cells.keys()) {
    await world.redis.setbit(key, at, 0);
    must((await found([item])).length === 0, "{item} gave true, though its bit {at} was 0.", { item, at });
    await world.redis.setbit(key, at, 1);
  }
}

export async function falsePositivesAreRare(world: World): Promise<void> {
  const [bits, hashes] = [1523, 6];
  const { key, add, found } = open(world, bits, hashes);
  const strangers = anyItems(150 + STRANGERS);
  const members = strangers.splice(0, 150);
  const fill: [number, number][] = [[0, 0]];
  for (let added = 25; added <= members.length; added += 25) {
    await add(members.slice(added - 25, added));
    fill.push([added, (100 * (await contracts.readFilter(world, key, 1)).cells.size) / bits]);
  }
  must(
    (await found(members.slice(0, 10))).length === 10,
    "An item that was added gave false: a false negative.",
  );
  const shareSet = (items: number): number => 1 - Math.exp((-hashes * items) / bits);
  const count = (await found(strangers)).length;
  const expected = Math.round(STRANGERS * shareSet(members.length) ** hashes);
  must(
    count <= MOST_FALSE_POSITIVES,
    "{count} of {asked} items that were never added gave true. The formula says about {expected}.",
    { count, asked: STRANGERS, expected },
  );
  world.report(
    `${count} of ${STRANGERS} items that were never added gave true; the formula says about ${expected}`,
  );
  const series = [
    { name: "yours", points: fill },
    { name: "the formula", points: fill.map(([items]): [number, number] => [items, 100 * shareSet(items)]) },
  ];
  world.plot({ kind: "line", title: "How your filter fills", x: "items added", y: "bits set (%)", series });
}

export async function lookalikesAreToldApart(world: World): Promise<void> {
  const { add, found } = open(world, 100_003, 4);
  const pairs = anyItems(8, "").flatMap((id) => LOOKALIKES.map((pairOf) => pairOf(id)));
  await add(pairs.map(([member]) => member));
  // Each stranger stands beside a member, where an answer in the wrong place shows.
  const passed = new Set(await found(pairs.flat()));
  const mixedUp = pairs.filter(([, stranger]) => passed.has(stranger));
  const [member, stranger] = (mixedUp[0] ?? []).map((item) => new InFull(item));
  must(
    mixedUp.length <= contracts.mostByChance(pairs.length, 1e-4),
    "In a nearly empty filter, {count} of {asked} items that were never added gave true. One is {stranger}, and {member} was added.",
    { count: mixedUp.length, asked: pairs.length, member, stranger },
  );
}
