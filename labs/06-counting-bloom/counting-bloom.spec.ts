import { assert, describeValue, lab, type Call, type LabInstance, type LabWorld } from "cachelab/spec";
import type * as Answer from "./starter";

type World = LabWorld<typeof Answer>;
type Server = LabInstance<typeof Answer>;
type Filter = { key: string; counters: number; hashes: number };

const FULL = 15;

const anyFilter = (world: World, counters: number, hashes: number): Filter => ({
  key: `filter:${world.random.hex(4)}`,
  counters,
  hashes,
});

function anyItems(world: World, count: number): string[] {
  const first = world.random.int(1, 89) * 100;
  return Array.from({ length: count }, (_, index) => `product:${first + index}`);
}

async function countersOf(world: World, { key }: Filter): Promise<number[]> {
  const bytes = (await world.redis.getBuffer(key)) ?? [];
  return [...bytes].flatMap((byte) => [byte >> 4, byte & FULL]);
}

async function assertEmpty(world: World, filter: Filter): Promise<void> {
  const left = (await countersOf(world, filter)).filter(Boolean);
  assert.ok(
    left.length === 0,
    `All that was added has been removed, but some counters still hold ${describeValue(left)}.`,
  );
}

async function isFound(server: Server, filter: Filter, item: string): Promise<boolean> {
  const answer = await server.mightContain(filter, item);
  assert.equal(typeof answer, "boolean", `mightContain gave ${describeValue(answer)}, not true or false.`);
  return answer;
}

async function assertFound(server: Server, filter: Filter, items: string[], when: string): Promise<void> {
  for (const item of items)
    assert.ok(await isFound(server, filter, item), `${item} gave false ${when}: a false negative.`);
}

async function assertMostlyAbsent(
  server: Server,
  filter: Filter,
  items: string[],
  which: string,
): Promise<void> {
  let found = 0;
  for (const item of items) if (await isFound(server, filter, item)) found++;
  assert.ok(found < items.length / 2, `${found} of ${items.length} items that ${which} gave true.`);
}

async function addAll(server: Server, filter: Filter, items: string[]): Promise<void> {
  for (const item of items) await server.add(filter, item);
}

async function removeAll(server: Server, filter: Filter, items: string[]): Promise<void> {
  for (const item of items) {
    const removed = await server.remove(filter, item);
    assert.equal(
      removed,
      true,
      `${item} was still in the filter, but remove gave ${describeValue(removed)}.`,
    );
  }
}

export default lab<typeof Answer>(__dirname, (rule) => {
  rule("what was added is found, in counters of 4 bits", { points: 2 }, async (world) => {
    const [a, b] = world.instances(2);
    const filter = anyFilter(world, 2 * world.random.int(300, 350), world.random.int(3, 5));
    const strangers = anyItems(world, 70);
    const members = strangers.splice(0, 40);

    await addAll(a, filter, members);

    await assertFound(b, filter, members, "after it was added");
    await assertMostlyAbsent(b, filter, strangers, "were never added");
    await assertMostlyAbsent(
      a,
      { ...filter, key: `${filter.key}:other` },
      members.slice(0, 1),
      "are in another filter",
    );
    assert.equal(await world.redis.type(filter.key), "string", `There is no string under ${filter.key}.`);
    assert.equal(
      await world.redis.pttl(filter.key),
      -1,
      `${filter.key} has a TTL. When it ends, every item is a false negative.`,
    );
    const counters = await countersOf(world, filter);
    assert.ok(
      counters.length <= filter.counters,
      `${filter.counters} counters fit in ${filter.counters / 2} bytes, but the string has ${counters.length / 2}.`,
    );
    const raises = members.length * filter.hashes;
    const [sum, inUse] = [
      counters.reduce((total, count) => total + count, 0),
      counters.filter(Boolean).length,
    ];
    assert.ok(
      sum > raises - members.length && sum <= raises && inUse > raises / 2,
      `${members.length} items with ${filter.hashes} hashes should add about ${raises} to the 4-bit counters, mostly to different ones. They added ${sum}, to ${inUse} counters.`,
    );
    const holding = (value: number): number => counters.filter((count) => count === value).length;
    world.plot({
      kind: "bar",
      title: `Your counters in use after ${members.length} adds`,
      x: "value",
      y: "counters",
      series: [{ name: "counters", points: [1, 2, 3, 4, 5].map((value) => [String(value), holding(value)]) }],
    });
  });

  rule("a remove undoes one add and leaves other items alone", { points: 3 }, async (world) => {
    const [a, b] = world.instances(2);
    const filter = anyFilter(world, 400, 3);
    const leaving = anyItems(world, 40);
    const staying = leaving.splice(0, 20);
    await addAll(a, filter, [...staying, ...leaving, staying[0]]);

    await removeAll(b, filter, [...leaving, staying[0]]);

    await assertFound(a, filter, staying.slice(0, 1), "after two adds and one remove");
    await assertFound(a, filter, staying, "after other items were removed");
    await assertMostlyAbsent(a, filter, leaving, "were removed");
    await removeAll(a, filter, staying);
    await assertEmpty(world, filter);

    const [oneHash, copies] = [anyFilter(world, 400, 1), Array(FULL - 1).fill(staying[0])];
    await addAll(a, oneHash, copies);
    await removeAll(b, oneHash, copies);
    await assertEmpty(world, oneHash);
  });

  rule("counters that coincide go back to 0", { points: 1 }, async (world) => {
    const a = world.instance();
    const filter = anyFilter(world, 8, 6);

    for (const item of anyItems(world, 8)) {
      await a.add(filter, item);
      await removeAll(a, filter, [item]);
      await assertEmpty(world, filter);
    }
  });

  rule("removing an item that is not there changes nothing", { points: 3 }, async (world) => {
    const a = world.instance();
    // Crowded, so that most strangers share a counter with a member.
    const filter = anyFilter(world, 64, 3);
    const strangers = anyItems(world, 36);
    const members = strangers.splice(0, 12);
    await addAll(a, filter, members);
    const before = await countersOf(world, filter);

    let tried = 0;
    for (const item of strangers) {
      if (await isFound(a, filter, item)) continue;
      tried++;
      const removed = await a.remove(filter, item);
      const after = await countersOf(world, filter);
      assert.ok(
        after.every((count, at) => count === (before[at] ?? 0)),
        `${item} was never added, but removing it changed the counters of other items.`,
      );
      assert.equal(removed, false, `${item} was never added, but remove gave ${describeValue(removed)}.`);
    }
    assert.ok(tried > 0, "Every item that was never added gave true.");
    await assertFound(a, filter, members, "after strangers were removed");
  });

  rule("a full counter never causes a false negative", { points: 3 }, async (world) => {
    const a = world.instance();
    // Small, so that most neighbours get some of the full counters and some others.
    const filter = anyFilter(world, 8, 3);
    const [item, ...neighbours] = anyItems(world, 13);
    const adds = world.random.int(FULL + 2, FULL + 6);

    for (let added = 1; added <= adds; added++) {
      await a.add(filter, item);
      await assertFound(a, filter, [item], `after ${added} adds`);
    }
    for (const neighbour of neighbours) {
      await a.add(filter, neighbour);
      await assertFound(a, filter, [neighbour], `after it was added beside the full counters of ${item}`);
    }
    await removeAll(a, filter, neighbours);
    for (let removed = 1; removed < adds; removed++) {
      await removeAll(a, filter, [item]);
      const when = `after ${adds} adds and ${removed} removes, in a filter where other items came and went`;
      await assertFound(a, filter, [item], when);
    }
  });

  rule(
    "of two overlapping removes, one succeeds",
    { points: 2, schedules: 20, random: 4, showTimeline: true },
    async (world) => {
      const [a, b] = world.instances(2);
      const filter = anyFilter(world, 400, 2);
      const [item] = anyItems(world, 1);
      await a.add(filter, item);

      const results = await world.together(a.remove(filter, item), world.eachOf([b, a]).remove(filter, item));

      assert.ok(
        results.includes(true) && results.includes(false),
        `${item} was added once, and two removes gave ${results.map((each) => describeValue(each)).join(" and ")}.`,
      );
      await assertEmpty(world, filter);
    },
  );

  rule("adds that overlap with other calls are not lost", { points: 2 }, async (world) => {
    const [a, b] = world.instances(2);
    const filter = anyFilter(world, 400, 1);
    const [item] = anyItems(world, 1);
    const times = (count: number): string[] => Array(count).fill(item);
    // The last case fills the counter while the remove is stalled.
    const [before, stalled, change] = world.eachOf([
      [1, "add", 1],
      [1, "remove", -1],
      [FULL - 1, "remove", -1],
    ]);
    await addAll(a, filter, times(before));

    const call: Call = a[stalled](filter, item);
    await world.partwayThrough(call);
    await world.whileStalled(a, () => addAll(b, filter, times(2)));
    await call;

    await removeAll(b, filter, times(before + change + 1));
    await assertFound(b, filter, [item], "with one more add than removes");
  });
});
