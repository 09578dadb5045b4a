import {
  alone,
  between,
  contracts,
  fields,
  histories,
  listOf,
  LOOKALIKE_NAMES,
  magnitude,
} from "cachelab/spec";
import { oneOf, overlapping, racing, Scene, slow, sometimes, stalling, weighted } from "cachelab/spec";
import type { Call, Manner, Mishap } from "cachelab/spec";
import type * as Answer from "./starter";

export type Filter = Parameters<typeof Answer.add>[1];
export type Use = Call<boolean[]> & { args: [Filter, string[]] };
type Size = Omit<Filter, "key">;
type Request = Manner & { filter: number; items: number[] };

export const MOST_ITEMS = 100;
/** The place in `filters` of one whose key holds a list, so that Redis refuses every command on it. */
export const NOT_A_BITMAP = 3;

// Every third item is an odd one. The seed has no say, or it would decide which bits items share.
const ODD_ITEMS = [...LOOKALIKE_NAMES, "0", "a,b", "a b\n", '["x"]'];
const itemAt = (place: number): string => ODD_ITEMS[(place - 2) / 3] ?? `product:${place}`;

export class Filters extends Scene<typeof Answer, Size> {
  declare readonly calls: Use[];
  private readonly key = `filter:${this.world.random.hex(4)}`;
  /** The second differs from the first in its key alone. */
  readonly filters: Filter[] = [
    { ...this.setting, key: this.key },
    { ...this.setting, key: this.key.replace("f", "F") },
    { bits: 3001, hashes: 3, key: `${this.key}:2` },
    { ...this.setting, key: `${this.key}:list` },
  ];
  readonly stored = new Map<Filter, contracts.StoredFilter>();

  async add({ filter, items, ...manner }: Request): Promise<void> {
    await this.prepare(filter);
    await this.perform(manner, (a) => a.add(this.filters[filter], items.map(itemAt)));
  }

  async ask({ filter, items, ...manner }: Request): Promise<void> {
    await this.prepare(filter);
    await this.perform(manner, (a) => a.mightContain(this.filters[filter], items.map(itemAt)));
  }

  /** The items of the last call are added or asked about again, perhaps elsewhere. */
  async again({
    name,
    filter,
    ...manner
  }: Manner & { name: "add" | "mightContain"; filter?: number }): Promise<void> {
    const [same, items] = this.calls.at(-1)?.args ?? [this.filters[0], []];
    await this.perform(manner, (a) => a[name](filter === undefined ? same : this.filters[filter], items));
  }

  /** A new instance, which can remember nothing, asks for all that was added. */
  override async finish(): Promise<void> {
    await super.finish();
    for (const filter of this.filters.slice(0, NOT_A_BITMAP)) {
      if (!this.calls.some(({ args }) => args[0].key === filter.key)) continue;
      const items = [...this.addedTo(filter)];
      while (items.length > 0)
        await this.perform({ on: -1 }, (a) => a.mightContain(filter, items.splice(0, MOST_ITEMS)));
      this.stored.set(filter, await contracts.readFilter(this.world, filter.key, 1));
    }
  }

  /** The items given to the adds on this filter, or to those of them that `counts`. */
  addedTo({ key }: Filter, counts: (add: Use) => boolean = () => true): Set<string> {
    const adds = this.calls.filter((call) => call.functionName === "add" && call.args[0].key === key);
    return new Set(adds.filter(counts).flatMap(({ args }) => args[1]));
  }

  private async prepare(filter: number): Promise<void> {
    if (filter === NOT_A_BITMAP) await this.world.redis.rpush(this.filters[filter].key, "not a bitmap");
  }
}

const run = fields({ from: between(0, 40), count: magnitude(0, MOST_ITEMS), step: oneOf(1, 2) }).map(
  ({ from, count, step }) => Array.from({ length: count }, (_, index) => from + index * step),
);
const few = listOf(between(0, 11), 1, 4);
const place = { on: between(0, 1), filter: weighted([4, 0], [1, 1], [1, 2]) };
const request = {
  ...place,
  items: weighted([4, few], [1, run]),
  command: sometimes(0.15, slow(magnitude(1, 5000), 1)),
};
const again = { on: place.on, name: oneOf("mightContain", "add"), filter: sometimes(0.3, between(0, 2)) };
const sizes = fields<Size>({ bits: magnitude(1000, 100_000), hashes: magnitude(1, 11) });

/** Calls that take turns. */
export const turns = histories("turns", Filters, {
  count: 14,
  setting: weighted([4, sizes], [1, { bits: 61, hashes: 3 }]),
  phases: () => [
    [6, 12, { add: [3, request], ask: [3, request], again: [3, again], leap: [1, magnitude(1, 3e9)] }],
  ],
});

const longest = { on: 0, filter: 0, items: Array.from({ length: MOST_ITEMS }, (_, index) => index) };

export const largest = histories("largest", Filters, {
  count: 1,
  setting: { bits: 1_000_000, hashes: 16 },
  phases: () => [
    [1, 1, { add: [1, longest] }],
    [1, 1, { add: [1, { ...longest, items: [] }] }],
    [1, 1, { ask: [1, { ...longest, items: [] }] }],
  ],
});

const beside = {
  ...place,
  items: few,
  pace: weighted([2, racing], [2, stalling(50, 3)], [1, overlapping], [1, alone]),
};

export const races = histories("races", Filters, {
  count: 10,
  schedules: 4,
  setting: { bits: oneOf(200, 24, 5000), hashes: between(1, 3) },
  phases: () => [[2, 4, { add: [3, beside], again: [1, { ...again, pace: beside.pace }], ask: [1, beside] }]],
});

const failure = weighted<Mishap>(
  [3, fields({ fail: true, skip: oneOf(0, 0, 1, 2, 5), times: oneOf(1, 1e6) })],
  [1, fields({ loseReply: true, skip: between(0, 1) })],
);
const failing = {
  ...place,
  filter: weighted([4, 0], [1, NOT_A_BITMAP]),
  items: weighted([9, few], [1, run]),
  command: sometimes(0.6, failure),
  pace: weighted([4, alone], [1, overlapping]),
};

export const failures = histories("failures", Filters, {
  count: 14,
  setting: { bits: 20_000, hashes: between(1, 4) },
  phases: () => [
    [
      5,
      9,
      {
        add: [3, failing],
        ask: [3, failing],
        again: [2, { ...again, on: 0, filter: undefined }],
        settle: [2],
      },
    ],
  ],
});
