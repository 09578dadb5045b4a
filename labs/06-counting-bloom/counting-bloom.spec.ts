import { isDeepStrictEqual } from "node:util";
import {
  about,
  contracts,
  InFull,
  lab,
  must,
  on,
  resolved,
  type LabInstance,
  type LabWorld,
} from "cachelab/spec";
import {
  bursts,
  coinciding,
  filling,
  lastRemoves,
  nearlyFull,
  stalls,
  strangers,
  turns,
  type Filter,
  type Filters,
} from "./histories";
import type * as Answer from "./starter";

const FULL = 15;

function membersAreFound(scene: Filters): void {
  contracts.rejectOnlyWithCause(scene);
  for (const call of resolved(scene.calls).filter(({ functionName }) => functionName !== "add")) {
    const {
      functionName: name,
      args: [filter, item],
      value,
    } = call;
    about(call).must(typeof value === "boolean", "{name} gave {value}, not true or false.", { name, value });
    const held = name === "remove" ? 0 : scene.held(filter, item, call);
    about(call).must(
      value || held <= 0,
      "{item} gave false on {on} at {at} ms, though its adds outnumbered its removes by {held}: a false negative.",
      { item: new InFull(item), held },
    );
  }
}

function removesUndoAdds(scene: Filters): void {
  for (const { filter, left, emptied, lastAsks } of scene.ends) {
    for (const item of scene.itemsOf(filter)) {
      const [adds, removes] = [
        scene.callsTo("add", filter, item).length,
        scene.callsTo("remove", filter, item),
      ];
      const removed = removes.filter(({ value }) => value === true).length;
      must(
        removed === adds,
        "The adds of {item} number {adds} and its removes {removes}, of which {removed} gave true.",
        { item: new InFull(item), adds, removes: removes.length, removed },
      );
    }
    const counts = [...emptied.cells.values()];
    const couldFill = scene.callsTo("add", filter).length * filter.hashes >= FULL;
    if (couldFill && [...counts, ...left.cells.values()].includes(FULL)) continue;
    must(counts.length === 0, "All that was added has been removed, but the counters above 0 are {counts}.", {
      counts,
    });
    for (const ask of lastAsks)
      about(ask).must(
        !ask.value,
        "All that was added had been removed, yet {item} gave true on {on} at {at} ms.",
        { item: new InFull(ask.args[1]) },
      );
  }
}

function strangersChangeNothing(scene: Filters): void {
  for (const { remove, before, after } of scene.strangers) {
    const facts = { item: new InFull(remove.args[1]), value: remove.value };
    about(remove).must(
      isDeepStrictEqual(before.cells, after.cells),
      "{item} gave false, but removing it changed the counters.",
      facts,
    );
    about(remove).must(remove.value === false, "{item} gave false, but removing it gave {value}.", facts);
  }
}

function countersFitTheString(scene: Filters): void {
  for (const {
    filter: { counters },
    left,
  } of scene.ends) {
    // A filter that the history has emptied may be deleted.
    if (left.type !== "none") contracts.isLastingString(left);
    const [most, { bytes }] = [Math.ceil(counters / 2), left];
    must(bytes <= most, "{counters} counters fit in {most} bytes, but the string has {bytes}.", {
      counters,
      most,
      bytes,
    });
  }
}

type Filled = {
  a: LabInstance<typeof Answer>;
  filter: Filter;
  members: string[];
  others: string[];
  stored: contracts.StoredFilter;
};

/** A new filter with `count` items, and as many others that it lacks. */
async function fill(
  world: LabWorld<typeof Answer>,
  counters: number,
  hashes: number,
  count: number,
): Promise<Filled> {
  const [a, filter] = [world.instance(), { key: `filter:${world.random.hex(6)}`, counters, hashes }];
  const firstId = world.random.int(10, 89) * 1000;
  const items = Array.from({ length: 2 * count }, (_, index) => `product:${firstId + index}`);
  const members = items.splice(0, count);
  for (const item of members) await a.add(filter, item);
  return { a, filter, members, others: items, stored: await contracts.readFilter(world, filter.key, 4) };
}

async function mostGiveFalse(ask: (item: string) => Promise<unknown>, items: string[]): Promise<void> {
  let found = 0;
  for (const item of items) if (await ask(item)) found++;
  must(found < items.length / 2, "{found} of {asked} items that are not in the filter gave true.", {
    found,
    asked: items.length,
  });
}

async function countsAreScattered(world: LabWorld<typeof Answer>): Promise<void> {
  for (const [counters, hashes, count] of [
    [200_000, 10, 100],
    [1000, 4, 40],
  ]) {
    const { a, filter, others, stored } = await fill(world, counters, hashes, count);
    contracts.isLastingString(stored);
    const counts = [...stored.cells.values()];
    const [sum, raises] = [counts.reduce((total, each) => total + each, 0), count * hashes];
    must(
      sum > raises - count && sum <= raises,
      "With hashes {hashes}, {count} items should add about {raises} to the 4-bit counters. They added {sum}.",
      { hashes, count, raises, sum },
    );
    contracts.cellsAreScattered(stored, counters, hashes, count);
    if (counters > 1000) continue;
    await mostGiveFalse((item) => a.mightContain(filter, item), others);
    const points = [1, 2, 3, 4, 5].map((value): [string, number] => [
      String(value),
      counts.filter((each) => each === value).length,
    ]);
    const title = `Your counters in use after ${count} adds`;
    world.plot({ kind: "bar", title, x: "value", y: "counters", series: [{ name: "counters", points }] });
  }
}

async function othersAreStillForgotten(world: LabWorld<typeof Answer>): Promise<void> {
  const { a, filter, members, others } = await fill(world, 1000, 3, 20);
  for (let added = 0; added <= FULL; added++) await a.add(filter, others[0]);
  for (const item of members) await a.remove(filter, item);
  await mostGiveFalse((item) => a.mightContain(filter, item), members);
}

const counting = [membersAreFound, removesUndoAdds];

export default lab<typeof Answer>(__dirname, (rule) => {
  rule(
    "what was added is found, in counters of 4 bits",
    { id: "found", readme: [1, 2], points: 2 },
    countsAreScattered,
    on([turns], membersAreFound),
    on([turns, coinciding, filling], countersFitTheString),
  );
  rule(
    "a remove undoes one add and leaves other items alone",
    { id: "remove", readme: 3, points: 3 },
    on([turns], ...counting),
    on([nearlyFull], ...counting),
  );
  rule(
    "counters that coincide go back to 0",
    { id: "coinciding", readme: 3, points: 1 },
    on([coinciding], ...counting),
  );
  rule(
    "removing an item that is not there changes nothing",
    { id: "stranger", readme: 4, points: 3 },
    on([strangers, filling], strangersChangeNothing),
    on([strangers], membersAreFound),
  );
  rule(
    "a full counter never causes a false negative",
    { id: "full", readme: 5, points: 3 },
    on([filling], ...counting),
    othersAreStillForgotten,
  );
  rule(
    "of two overlapping removes, one succeeds",
    { id: "two-removes", readme: 6, points: 2, showTimeline: true },
    on([lastRemoves], ...counting),
  );
  rule(
    "adds that overlap with other calls are not lost",
    { id: "overlap", readme: 6, points: 2 },
    on([stalls], ...counting),
    on([bursts], ...counting),
  );
});
