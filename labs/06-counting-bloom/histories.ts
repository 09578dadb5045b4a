import {
  alone,
  between,
  contracts,
  histories,
  LOOKALIKE_NAMES,
  magnitude,
  oneOf,
  overlapping,
} from "cachelab/spec";
import { racing, resolved, Scene, slow, sometimes, stalling, weighted } from "cachelab/spec";
import type { Call, Manner, Phase } from "cachelab/spec";
import type * as Answer from "./starter";

export type Filter = Parameters<typeof Answer.add>[1];
export type Use = Call & { args: [Filter, string] };
type Setting = Omit<Filter, "key"> & {
  /** No add takes a filter past this many. */
  mostHeld?: number;
  /** There is one item, so a remove too many can harm no other. */
  hasOneItem?: boolean;
};
type Request = Manner & { item: number; filter?: number; times?: number };

// Every other item is an odd one. The seed has no say, or it would decide which counters items share.
const itemAt = (place: number): string => LOOKALIKE_NAMES[(place - 1) / 2] ?? `product:${place}`;

export class Filters extends Scene<typeof Answer, Setting> {
  declare readonly calls: Use[];
  private readonly key = `filter:${this.world.random.hex(4)}`;
  /** The second differs from the first in its key alone. */
  readonly filters: Filter[] = [
    { key: this.key, counters: this.setting.counters, hashes: this.setting.hashes },
    { key: this.key.replace("f", "F"), counters: this.setting.counters, hashes: this.setting.hashes },
    { key: `${this.key}:2`, counters: 301, hashes: 2 },
  ];
  /** Each filter as the history left it, and once all that was added has been removed again. */
  readonly ends: {
    filter: Filter;
    left: contracts.StoredFilter;
    emptied: contracts.StoredFilter;
    lastAsks: Use[];
  }[] = [];
  readonly strangers: { remove: Use; before: contracts.StoredFilter; after: contracts.StoredFilter }[] = [];

  async add({ item, filter = 0, times = 1, ...manner }: Request): Promise<void> {
    const [where, { mostHeld = Infinity }] = [this.filters[filter], this.setting];
    for (
      let time = 0;
      time < times && this.callsTo("add", where).length - this.callsTo("remove", where).length < mostHeld;
      time++
    )
      await this.call("add", where, itemAt(item), manner);
  }

  /** Nobody removes a false positive, so this takes back only adds that have resolved. */
  async remove({ item, filter = 0, times = 1, ...manner }: Request): Promise<void> {
    const [where, name] = [this.filters[filter], itemAt(item)];
    for (let time = 0; time < times && (this.setting.hasOneItem || this.held(where, name) > 0); time++)
      await this.call("remove", where, name, { ...manner, on: (manner.on + time) % 3 });
  }

  async ask({ item, filter = 0, ...manner }: Request): Promise<void> {
    await this.call("mightContain", this.filters[filter], itemAt(item), manner);
  }

  /** Removes an item that has just given false. Meanwhile another instance asks for those that are there. */
  async removeStranger({ item, filter = 0, ...manner }: Request): Promise<void> {
    const [where, name] = [this.filters[filter], itemAt(item)];
    await this.settle();
    await this.call("mightContain", where, name, { on: manner.on });
    if (this.calls.at(-1)!.value !== false) return;
    const before = await this.read(where);
    await this.call("remove", where, name, manner);
    const remove = this.calls.at(-1)!;
    for (const other of remove.state === "running" ? this.itemsOf(where) : [])
      await this.call("mightContain", where, other, { on: 2 });
    await this.settle();
    this.strangers.push({ remove, before, after: await this.read(where) });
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

  /** How many of the item's adds stand throughout a span, whatever order overlapping calls take. */
  held(filter: Filter, item: string, { began, ended } = { began: Infinity, ended: Infinity }): number {
    const adds = resolved(this.callsTo("add", filter, item)).filter((add) => add.ended < began);
    return adds.length - this.callsTo("remove", filter, item).filter((remove) => remove.began < ended).length;
  }

  itemsOf(filter: Filter): string[] {
    return [...new Set(this.callsTo("add", filter).map(({ args }) => args[1]))];
  }

  private call(name: keyof typeof Answer, filter: Filter, item: string, manner: Manner): Promise<void> {
    return this.perform(manner, (a) => a[name](filter, item));
  }

  private read({ key }: Filter): Promise<contracts.StoredFilter> {
    return contracts.readFilter(this.world, key, 4);
  }
}

const on = between(0, 1);
const some = { on, item: between(0, 3), filter: weighted([3, 0], [1, 1], [1, 2]) };
const slowly = { ...some, command: sometimes(0.2, slow(magnitude(1, 100), 1)) };
const first = { on, item: 0 };

/** Calls that take turns, in roomy filters. */
export const turns = histories("turns", Filters, {
  count: 7,
  setting: { counters: magnitude(101, 5000), hashes: between(1, 4) },
  phases: () => [
    [10, 16, { add: [3, slowly], ask: [3, some], remove: [3, slowly], leap: [1, magnitude(1, 3e9)] }],
  ],
});

export const nearlyFull = histories("nearly-full", Filters, {
  count: 1,
  setting: { counters: 9, hashes: 1 },
  phases: () => [[1, 1, { add: [1, { ...first, times: 14 }] }]],
});

export const coinciding = histories("coinciding", Filters, {
  count: 6,
  setting: { counters: between(8, 9), hashes: between(5, 7), mostHeld: 2 },
  phases: () => [[8, 8, { add: [1, { on, item: between(0, 3) }], remove: [1, { on, item: between(0, 3) }] }]],
});

const stranger = { on, item: between(0, 30), pace: weighted([2, alone], [1, stalling(20, 2)]) };

/** Crowded, so that most strangers share a counter with a member. */
export const strangers = histories("strangers", Filters, {
  count: 4,
  setting: { counters: between(16, 24), hashes: between(2, 4) },
  phases: () => [
    [1, 1, { removeStranger: [1, first] }],
    [3, 4, { add: [1, { on, item: between(0, 5) }] }],
    [8, 8, { removeStranger: [5, stranger], remove: [1, { on, item: between(0, 5) }] }],
  ],
});

const neighbour = { on, item: between(0, 8) };

/** One item fills its counters, or nearly, while others that share some of them come and go. */
export const filling = histories("filling", Filters, {
  count: 6,
  setting: { counters: between(8, 11), hashes: between(2, 5) },
  phases: () => [
    [0, 2, { add: [1, neighbour] }],
    [1, 1, { add: [1, { ...first, times: oneOf(16, 7, 13, 15, 17, 33) }] }],
    [
      8,
      12,
      { add: [3, neighbour], remove: [2, neighbour], ask: [1, neighbour], removeStranger: [1, neighbour] },
    ],
  ],
});

const pace = weighted([2, racing], [2, stalling(250, 4)], [1, overlapping]);
const once = (actions: Phase<Filters>[2]): Phase<Filters> => [1, 1, actions];

export const lastRemoves = histories("last-removes", Filters, {
  count: 6,
  schedules: 6,
  setting: { counters: 400, hashes: between(1, 3), hasOneItem: true },
  phases: () => [
    once({ add: [1, first] }),
    once({ remove: [1, { ...first, pace }] }),
    once({ remove: [1, { ...first, pace: racing }] }),
  ],
});

/** One call stalls at each of its steps while others use its counters, which are nearly empty or nearly full. */
export const stalls = histories("stalls", Filters, {
  count: 14,
  schedules: 3,
  setting: { counters: 8, hashes: oneOf(1, 1, 3) },
  phases: () => [
    once({ add: [1, { ...first, times: oneOf(1, 2, 14, 14) }] }),
    once({
      remove: [1, { on: 0, item: 0, pace: stalling(250, 3) }],
      add: [1, { on: 0, item: 0, pace: stalling(250, 3) }],
    }),
    once({ add: [2, { on: 1, item: weighted([3, 0], [1, 2]), times: 2 }], remove: [1, { on: 1, item: 0 }] }),
    once({ ask: [1, { on: 1, item: 0 }] }),
  ],
});

const inBurst = {
  on,
  item: weighted([3, 0], [1, between(1, 4)]),
  times: magnitude(1, 4),
  pace: weighted([2, overlapping], [1, racing]),
};

export const bursts = histories("bursts", Filters, {
  count: 5,
  setting: { counters: oneOf(400, 12), hashes: between(1, 3) },
  phases: () => [
    once({ add: [1, { ...first, times: oneOf(3, 12), pace: overlapping }] }),
    once({ settle: [1] }),
    once({ remove: [1, { ...first, times: oneOf(2, 11), pace: overlapping }] }),
    once({ settle: [1] }),
    [4, 5, { add: [2, inBurst], ask: [1, { ...first, pace: overlapping }], remove: [2, inBurst] }],
  ],
});
