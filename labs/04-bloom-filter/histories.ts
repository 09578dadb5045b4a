import { alone, between, contracts, fields, histories, listOf, LOOKALIKE_NAMES } from "cachelab/spec";
import { magnitude, oneOf, overlapping, racing, Scene, scriptFor, slow, sometimes } from "cachelab/spec";
import { someOf, stalling, weighted, type Call, type Manner, type Mishap } from "cachelab/spec";
import type * as Answer from "./starter";

export type Filter = Parameters<typeof Answer.add>[1];
export type Use = Call<boolean[]> & { args: [Filter, string[]] };
type Name = "add" | "mightContain";
type Size = Omit<Filter, "key">;
type Request = Manner & { filter: number; items: number[] };

export const MOST_ITEMS = 100;
/** The place in `filters` of one whose key holds a list, so that Redis refuses every command on it. */
export const NOT_A_BITMAP = 4;

// Every third item is an odd one. The seed has no say, or it would decide which bits items share.
const ODD_ITEMS = [...LOOKALIKE_NAMES, "0", "a,b", "a b\n", '["x"]'];
const itemAt = (place: number): string => ODD_ITEMS[(place - 2) / 3] ?? `product:${place}`;

export class Filters extends Scene<typeof Answer, Size> {
  declare readonly calls: Use[];
  private readonly key = `filter:${this.world.random.hex(4)}`;
  /** The others differ from the first in their key, and the third and fourth in one size as well. */
  readonly filters: Filter[] = [
    { ...this.setting, key: this.key },
    { ...this.setting, key: this.key.replace("f", "F") },
    { ...this.setting, bits: 3001, key: `${this.key}:2` },
    { ...this.setting, hashes: (this.setting.hashes % 16) + 1, key: `${this.key}:3` },
    { ...this.setting, key: `${this.key}:list` },
  ];
  readonly stored = new Map<Filter, contracts.StoredFilter>();
  private last?: Pick<Request, "filter" | "items">;

  add(request: Request): Promise<void> {
    return this.call("add", request);
  }

  ask(request: Request): Promise<void> {
    return this.call("mightContain", request);
  }

  /** The items of the last call are added or asked about again, perhaps elsewhere. */
  async again({ name, ...changes }: Manner & { name: Name; filter?: number }): Promise<void> {
    if (this.last) await this.call(name, { ...this.last, ...changes });
  }

  /** For each filter a new instance, which can remember nothing, asks for all that was added. */
  override async finish(): Promise<void> {
    await super.finish();
    for (const [place, filter] of this.filters.slice(0, NOT_A_BITMAP).entries()) {
      if (!this.calls.some(({ args }) => args[0].key === filter.key)) continue;
      const items = [...this.addedTo(filter)];
      while (items.length > 0)
        await this.perform({ on: -1 - place }, (a) => a.mightContain(filter, items.splice(0, MOST_ITEMS)));
      this.stored.set(filter, await contracts.readFilter(this.world, filter.key, 1));
    }
  }

  /** The items given to the adds on this filter, or to those of them that `counts`. */
  addedTo({ key }: Filter, counts: (add: Use) => boolean = () => true): Set<string> {
    const adds = this.calls.filter((call) => call.functionName === "add" && call.args[0].key === key);
    return new Set(adds.filter(counts).flatMap(({ args }) => args[1]));
  }

  private async call(name: Name, { filter, items, ...manner }: Request): Promise<void> {
    this.last = { filter, items };
    if (filter === NOT_A_BITMAP) await this.world.redis.rpush(this.filters[filter].key, "not a bitmap");
    await this.perform(manner, (a) => a[name](this.filters[filter], items.map(itemAt)));
  }
}

const { add, ask, again, wait, settle } = scriptFor<Filters>();
const run = fields({ from: between(0, 40), count: magnitude(0, MOST_ITEMS), step: oneOf(1, 2) }).map(
  ({ from, count, step }) => Array.from({ length: count }, (_, index) => from + index * step),
);
const on = between(0, 1);
const few = { on, filter: weighted([4, 0], [1, 1], [1, 2]), items: listOf(between(0, 11), 1, 4) };
const any = { ...few, items: weighted([6, few.items], [1, run]) };
const request = { ...any, command: sometimes(0.15, slow(magnitude(1, 5000), 1)) };
const repeat = { on, name: oneOf("mightContain", "add"), filter: sometimes(0.3, between(0, 2)) };
const slowly = { ...few, on: 0, pace: weighted([1, alone], [2, overlapping]), command: slow(50) };
const sizes = fields<Size>({ bits: magnitude(1000, 100_000), hashes: magnitude(1, 11) });

/** A slow ask or add is repeated on its instance, while another adds or asks. Then calls take turns. */
export const turns = histories("turns", Filters, {
  count: 9,
  setting: weighted([4, sizes], [1, { bits: 61, hashes: 3 }]),
  phases: [
    [
      ask({ ...slowly, filter: 0 }),
      wait(5),
      again({ name: "add", on: 1 }),
      again({ name: "mightContain", on: 0 }),
      settle(),
    ],
    [
      add({ ...slowly, filter: 1 }),
      again({ name: "add", on: 0 }),
      again({ name: "mightContain", on: 1 }),
      settle(),
    ],
    [5, 9, { add: [3, request], ask: [3, request], again: [3, repeat], leap: [1, magnitude(1, 3e9)] }],
    [add({ ...few, on: 0, filter: 0 }), again({ name: "add", on: 0, filter: between(2, 3) })],
  ],
});

const longest = { on: 0, filter: 0, items: [...Array(MOST_ITEMS).keys()] };
const empty = { ...longest, items: [] };

/** The longest list with the most hashes, and the empty list. */
export const largest = histories("largest", Filters, {
  count: 1,
  setting: { bits: 1_000_000, hashes: 16 },
  phases: [ask(longest), add(longest), add(empty), ask(empty)],
});

const pace = weighted([2, racing], [2, stalling(50, 3)], [1, overlapping], [1, alone]);

/** Calls overlap, in filters so small that they share bytes. */
export const races = histories("races", Filters, {
  count: 8,
  schedules: 4,
  setting: { bits: oneOf(200, 24, 5000), hashes: between(1, 3) },
  phases: [
    add({ ...few, filter: 0, pace }, 2),
    someOf(1, 2, add({ ...few, pace }), again({ ...repeat, pace }), ask({ ...few, pace })),
  ],
});

const failure = weighted<Mishap>(
  [3, fields({ fail: true, skip: oneOf(0, 0, 1, 2, 5), times: oneOf(1, 1e6) })],
  [1, fields({ loseReply: true, skip: between(0, 1) })],
);
const failing = {
  ...few,
  filter: weighted([4, 0], [1, NOT_A_BITMAP]),
  command: sometimes(0.6, failure),
  pace: weighted([4, alone], [1, overlapping]),
};
const longAndFailing = { ...longest, command: { fail: true, skip: 1 } };

/** Any command of a call fails, once or for good, and the call is made again. With 8 hashes, the first lists are long. */
export const failures = histories<Filters, Size>("failures", Filters, {
  count: 10,
  setting: { bits: 20_000, hashes: oneOf(1, 2, 3, 4, 8) },
  phases: ({ hashes }) => [
    hashes === 8 ? [add(longAndFailing), settle(), ask(longAndFailing), settle()] : [],
    [5, 9, { add: [3, failing], ask: [3, failing], again: [2, { on: 0, name: repeat.name }], settle: [2] }],
  ],
});
