import { alone, between, contracts, histories, listOf, LOOKALIKE_NAMES, magnitude } from "cachelab/spec";
import { oneOf, overlapping, racing, resolved, Scene, scriptFor, slow, someOf } from "cachelab/spec";
import { sometimes, stalling, weighted, type Call, type Choice, type Manner } from "cachelab/spec";
import type * as Answer from "./starter";

export type Filter = Parameters<typeof Answer.add>[1];
export type Use = Call & { args: [Filter, string] };
type Stored = contracts.StoredFilter;
/** No add takes a filter past `mostHeld` items. */
type Setting = Omit<Filter, "key"> & { mostHeld?: number };
/** One call for each of the items. */
type Request = Manner & { items: number[]; filter?: number };

// Every other item is an odd one. The seed has no say, or it would decide which counters items share.
const itemAt = (place: number): string => LOOKALIKE_NAMES[(place - 1) / 2] ?? `product:${place}`;

export class Filters extends Scene<typeof Answer, Setting> {
  declare readonly calls: Use[];
  private readonly key = `filter:${this.world.random.hex(4)}`;
  /** The others differ from the first in their key, and the last two in one size as well. */
  readonly filters: Filter[] = [
    { key: this.key, counters: this.setting.counters, hashes: this.setting.hashes },
    { key: this.key.replace("f", "F"), counters: this.setting.counters, hashes: this.setting.hashes },
    { key: `${this.key}:2`, counters: 301, hashes: this.setting.hashes },
    { key: `${this.key}:3`, counters: this.setting.counters, hashes: (this.setting.hashes % 10) + 1 },
  ];
  /** Each filter as the history left it, and once all that was added has been removed again. */
  readonly ends: { filter: Filter; left: Stored; emptied: Stored; lastAsks: Use[] }[] = [];
  readonly strangers: { remove: Use; before: Stored; after: Stored }[] = [];

  async add({ items, filter = 0, ...manner }: Request): Promise<void> {
    const [where, { mostHeld = Infinity }] = [this.filters[filter], this.setting];
    for (const item of items.map(itemAt))
      if (this.held(where) < mostHeld) await this.call("add", where, item, manner);
  }

  /** Nobody removes a false positive, so this takes back only adds that have resolved. */
  async remove({ items, filter = 0, ...manner }: Request): Promise<void> {
    for (const [index, item] of items.map(itemAt).entries()) {
      // With one item, a remove too many can harm no other.
      if (this.setting.mostHeld === 1 || this.held(this.filters[filter], item) > 0)
        await this.call("remove", this.filters[filter], item, { ...manner, on: (manner.on + index) % 3 });
    }
  }

  async ask({ items, filter = 0, ...manner }: Request): Promise<void> {
    for (const item of items.map(itemAt)) await this.call("mightContain", this.filters[filter], item, manner);
  }

  /** Removes an item that has just given false. Meanwhile another instance asks for those that are there. */
  async removeStranger({ items, ...manner }: Omit<Request, "filter">): Promise<void> {
    const [[filter], item] = [this.filters, itemAt(items[0])];
    await this.settle();
    await this.call("mightContain", filter, item, { on: manner.on });
    if (this.calls.at(-1)!.value !== false) return;
    const before = await this.read(filter);
    await this.call("remove", filter, item, manner);
    const remove = this.calls.at(-1)!;
    for (const other of remove.state === "running" ? this.itemsOf(filter) : [])
      await this.call("mightContain", filter, other, { on: 2 });
    await this.settle();
    this.strangers.push({ remove, before, after: await this.read(filter) });
  }

  /** One instance takes back every add, and another asks before an item's first and last remove, and at the end. */
  override async finish(): Promise<void> {
    await super.finish();
    for (const filter of this.filters.filter((each) => this.itemsOf(each).length > 0)) {
      const left = await this.read(filter);
      for (const item of this.itemsOf(filter)) {
        for (let held = this.held(filter, item), isFirst = true; held > 0; held--, isFirst = false) {
          if (isFirst || held === 1) await this.call("mightContain", filter, item, { on: 0 });
          await this.call("remove", filter, item, { on: 1 });
        }
      }
      for (const item of this.itemsOf(filter)) await this.call("mightContain", filter, item, { on: 0 });
      const lastAsks = this.calls.slice(-this.itemsOf(filter).length);
      this.ends.push({ filter, left, emptied: await this.read(filter), lastAsks });
    }
  }

  /** Those of one item, or of all. Removes of strangers are left out. */
  callsTo(name: keyof typeof Answer, filter: Filter, item?: string): Use[] {
    return this.calls.filter(
      (call) =>
        call.functionName === name &&
        call.args[0] === filter &&
        call.args[1] === (item ?? call.args[1]) &&
        !this.strangers.some(({ remove }) => remove === call),
    );
  }

  /** How many adds, of one item or of all, stand throughout a span, whatever order overlapping calls take. */
  held(filter: Filter, item?: string, { began, ended } = { began: Infinity, ended: Infinity }): number {
    const adds = resolved(this.callsTo("add", filter, item)).filter((add) => add.ended < began);
    return adds.length - this.callsTo("remove", filter, item).filter((remove) => remove.began < ended).length;
  }

  itemsOf(filter: Filter): string[] {
    return [...new Set(this.callsTo("add", filter).map(({ args }) => args[1]))];
  }

  private call(name: keyof typeof Answer, filter: Filter, item: string, manner: Manner): Promise<void> {
    return this.perform(manner, (a) => a[name](filter, item));
  }

  private read({ key }: Filter): Promise<Stored> {
    return contracts.readFilter(this.world, key, 4);
  }
}

const { add, remove, ask, removeStranger, wait, settle } = scriptFor<Filters>();
const on = between(0, 1);
const upTo = (last: number): Choice<number[]> => listOf(between(0, last), 1, 1);
const times = (...counts: number[]): Choice<number[]> =>
  oneOf(...counts.map((count) => Array(count).fill(0)));
const first = { on, items: [0] };
const here = { on: 0, items: [0] };
const some = { on, items: upTo(3), filter: weighted([3, 0], [1, 1], [1, 2]) };
const slowly = { ...some, command: sometimes(0.2, slow(magnitude(1, 250), 1)) };
const lateReply = { pace: overlapping, command: sometimes(0.5, oneOf({ replyDelayMs: 50 })) };

/** An instance asks before and after another adds. Then calls take turns, with up to 14 adds of one item. */
export const turns = histories("turns", Filters, {
  count: 6,
  setting: { counters: magnitude(101, 200_000), hashes: magnitude(1, 10), mostHeld: 14 },
  phases: [
    [ask({ ...here, ...lateReply }), wait(5), add({ on: 1, items: times(1, 1, 2, 14) }), ask(here), settle()],
    [8, 12, { add: [3, slowly], ask: [3, some], remove: [3, slowly], leap: [1, magnitude(1, 3e9)] }],
    [add({ on: 0, items: [4], filter: between(2, 3) }), add({ on: 0, items: [4] })],
  ],
});

/** So many hashes in so few counters that an item's own coincide. */
export const coinciding = histories("coinciding", Filters, {
  count: 6,
  setting: { counters: between(8, 9), hashes: between(5, 7), mostHeld: 2 },
  phases: [someOf(8, 8, add({ on, items: upTo(3) }), remove({ on, items: upTo(3) }))],
});

const stranger = { on, items: upTo(30), pace: weighted([2, alone], [1, stalling(20, 2)]) };
const neighbour = { on, items: upTo(7) };

/** Crowded, so that most strangers share a counter with a member. */
export const strangers = histories("strangers", Filters, {
  count: 3,
  setting: { counters: between(16, 24), hashes: between(2, 4) },
  phases: [
    removeStranger(first),
    add(neighbour, 3, 4),
    [8, 8, { removeStranger: [5, stranger], remove: [1, neighbour] }],
  ],
});

/** One item fills its counters, or nearly, while others that share some of them come and go. */
export const filling = histories("filling", Filters, {
  count: 5,
  setting: { counters: between(8, 11), hashes: between(2, 5) },
  phases: [
    [add(neighbour, 0, 2), add({ on, items: times(16, 7, 13, 15, 17, 33) })],
    [
      8,
      12,
      { add: [3, neighbour], remove: [2, neighbour], ask: [1, neighbour], removeStranger: [1, neighbour] },
    ],
    removeStranger({ on, items: upTo(30) }, 8),
  ],
});

/** Two removes race for the only item. */
export const lastRemoves = histories("last-removes", Filters, {
  count: 6,
  schedules: 6,
  setting: { counters: 400, hashes: between(1, 3), mostHeld: 1 },
  phases: [
    [add(first), remove({ ...first, pace: weighted([2, racing], [2, stalling(250, 4)], [1, overlapping]) })],
    remove({ ...first, pace: racing }),
  ],
});

const stalled = { ...here, pace: stalling(250, 3) };
const fillsInARemove = [add({ on, items: times(14) }), remove(stalled), add({ on: 1, items: times(3) })];
const meetsOthers = [
  [add({ on, items: times(1, 2, 14) }), someOf(1, 1, remove(stalled), add(stalled))],
  [remove({ on: 1, items: [0] }, 0, 1), add({ on: 1, items: oneOf([0, 0, 0], [0, 0, 0], [2, 2], []) })],
];

/** One call stalls at each of its steps while others use its counters, which are nearly empty or nearly full. */
export const stalls = histories<Filters, Setting>("stalls", Filters, {
  count: 9,
  schedules: 5,
  setting: { counters: 8, hashes: between(1, 3) },
  phases: ({ hashes }) => [hashes === 1 ? fillsInARemove : meetsOthers, ask({ on: 1, items: [0] })],
});

// Past the call's end, so that the search goes straight to each earlier point.
const stalledAnywhere = { ...here, pace: oneOf({ kind: "stalling", after: 12, ms: 250 }) };

/** Another instance adds at each step of a filter's first add, the remove that empties it and the add that fills it. */
export const edges = histories("edges", Filters, {
  count: 2,
  schedules: 15,
  setting: { counters: oneOf(400, 8), hashes: between(1, 3) },
  phases: [
    [add(stalledAnywhere), add({ on: 1, items: [2] }), settle(), remove({ on, items: [2] })],
    [remove(stalledAnywhere), add({ on: 1, items: oneOf([0], [2]) }), settle()],
    add({ on: 1, filter: 1, items: times(14) }),
    [add({ ...stalledAnywhere, filter: 1 }), add({ on: 1, filter: 1, items: [0] })],
  ],
});

const crowd = { on, items: [...Array(20).keys()], pace: overlapping };
const inBurst = {
  on,
  items: weighted([3, times(1, 2, 4)], [1, upTo(4)]),
  pace: weighted([2, overlapping], [1, racing]),
};

/** Up to 20 calls at once, for one item or for many. */
export const bursts = histories<Filters, Setting>("bursts", Filters, {
  count: 4,
  setting: { counters: oneOf(400, 12), hashes: between(1, 3) },
  phases: ({ counters }) => [
    counters > 12 ? [add(crowd), settle(), remove(crowd), settle()] : [],
    [add({ ...crowd, items: times(3, 12) }), settle(), remove({ ...crowd, items: times(2, 11) }), settle()],
    someOf(4, 5, add(inBurst), remove(inBurst), ask({ ...first, pace: overlapping })),
  ],
});
