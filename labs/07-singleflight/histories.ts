import { AbsenceScene, ABSENT, ageingPhases, anyManner, between, failing, fields } from "cachelab/spec";
import { histories, IN_FLIGHT_MS, lastRead, magnitude, oneOf, overlapping, racing } from "cachelab/spec";
import { readingPhase, repeated, scriptFor, slow, someChanges, someProduct, sometimes } from "cachelab/spec";
import { unusualRow, weighted, type Phase, type Choice, type Mishap } from "cachelab/spec";
import type * as Answer from "./starter";

/** The setting, if there is one, is the product that a history is about. */
export class Shop extends AbsenceScene<typeof Answer, number | undefined> {
  protected override get options(): unknown[] {
    return [];
  }

  /** A read in each millisecond. */
  async trickle({ product, count }: { product: number; count: number }): Promise<void> {
    while (count-- > 0)
      await this.read({ on: 0, product, pace: { kind: "overlapping" } }).then(() => this.wait(1));
  }

  /** Waits for the calls of this function to end, and no longer. */
  async outlast(name: string): Promise<void> {
    await Promise.allSettled(this.calls.filter(({ functionName }) => functionName === name));
  }

  /** Passes this share of what is left of the slowest query, at no cost to code that polls. */
  async skip(percent: number): Promise<void> {
    await this.wait(IN_FLIGHT_MS);
    const leftMs = Math.max(...this.troubles.map(({ endedAt }) => endedAt)) - this.world.now;
    if (leftMs > 0) await this.leap(Math.floor((leftMs * percent) / 100)).then(() => this.wait(1));
  }
}

const { read, update, wait, settle, evict, trickle, outlast, skip, sinceLoad, appear } = scriptFor<Shop>();
const manner = anyManner(magnitude(1, 600), 3);
const [rowOrNone, shortMs] = [oneOf(0, ABSENT), magnitude(1, 100)];
const first = { on: 0, product: 0, pace: overlapping };
const change = { on: 0, product: 0, changes: someChanges };
const afresh = [settle(), evict(0), wait(1)];

/** A load that reads the row at once and is slow to bring it back, which is when an update can overtake it. */
const late = (ms: Choice<number>): Choice<Mishap> => fields<Mishap>({ only: "getProduct", replyDelayMs: ms });
const doomed = (ms: Choice<number>): Choice<Mishap> => late(ms).map((each) => ({ ...each, fail: true }));

export const ageing = histories("ageing", Shop, {
  count: 7,
  phases: () => [...unusualRow, ...ageingPhases(manner), readingPhase({ ...manner, product: someProduct })],
});

export const together = histories("together", Shop, {
  count: 4,
  schedules: 4,
  setting: rowOrNone,
  phases: (product = 0) => [read({ on: 0, product, pace: racing }, 3, 4)],
});

const sluggish = slow(between(1, 4)).map((each) => ({ ...each, times: 99 }));
const arriving = (product: number): Phase<Shop>[] => [
  read({ ...first, product, query: slow(between(1, 5)), command: sometimes(0.7, sluggish) }),
  trickle({ product, count: 16 }),
  settle(),
];

export const arrivals = histories("arrivals", Shop, {
  count: 5,
  phases: () => [0, ABSENT].flatMap(arriving),
});

const others: Phase<Shop> = [
  1,
  3,
  { read: [1, { on: 0, product: oneOf(1, 2, 3, 5) }], update: [1, { ...change, product: between(1, 3) }] },
];

/** During a load of up to 9 minutes, its id is asked for again, and other ids are read and updated. */
export const patience = histories("patience", Shop, {
  count: 8,
  setting: rowOrNone,
  phases: (product = 0) => [
    read({ ...first, product, query: slow(weighted([1, 540_000], [1, magnitude(1000, 540_000)])) }),
    ...repeated(2, skip(oneOf(0, 50, 90)), read({ ...first, product }), wait(5), others),
    read({ ...first, product }),
    skip(100),
  ],
});

export const failures = histories("failures", Shop, {
  count: 6,
  setting: rowOrNone,
  phases(product = 0) {
    const joiners: Phase<Shop> = [0, 4, { read: [3, { ...first, product }], wait: [2, between(1, 15)] }];
    const failure = [
      read({ ...first, product, query: failing(oneOf(0, 60, 200)) }),
      joiners,
      outlast("getProduct"),
    ];
    return repeated(2, ...failure, ...failure, read({ on: 0, product }), ...afresh);
  },
});

const remote = update({ ...change, on: 1, command: sometimes(0.5, slow(20)) }, 1, 2);

export const turns = histories("turns", Shop, {
  count: 5,
  phases: () =>
    repeated(3, read({ ...first, on: oneOf(0, 0, 0, 1) }, 1, 2), outlast("getProduct"), remote, read(first)),
});

const ask = read({ on: between(0, 1), product: ABSENT });
const [midway, lapse] = [oneOf(590_000, 20_000), 600_100].map((ms) => sinceLoad({ product: ABSENT, ms }));

export const absence = histories("absence", Shop, {
  count: 3,
  phases: () => [...repeated(2, ask, midway, ask, lapse), appear(ABSENT), ask, ask],
});

const slowRead = {
  ...first,
  query: sometimes(0.9, late(shortMs)),
  command: sometimes(0.2, slow(shortMs, 1)),
};
const slowWrite = slow(magnitude(3, 30)).map((each) => ({ ...each, only: "updateProduct" }));
const slowUpdate = {
  ...change,
  ...first,
  query: sometimes(0.7, slowWrite),
  command: sometimes(0.5, slow(shortMs)),
};
const aftermath = [outlast("updateProduct"), read(first, 0, 1), ...lastRead, ...afresh];

/** A load begins before an update or in the middle of it, and ends at any point. */
export const overtaking = histories("overtaking", Shop, {
  count: 16,
  phases: () => [
    ...repeated(2, update(slowUpdate), wait(between(0, 3)), read(slowRead), ...aftermath),
    ...repeated(1, read(slowRead), wait(between(0, 3)), update(slowUpdate), ...aftermath),
  ],
});

const successor = [update(change), read({ ...first, query: late(between(100, 300)) })];

/** Each of two updates overtakes a load, and reads go on arriving as those loads end. */
const succession = (older: typeof late) => (): Phase<Shop>[] => [
  read({ ...first, query: older(between(30, 100)) }),
  ...repeated(2, wait(between(2, 10)), ...successor, wait(between(20, 90), 0, 2), read(first, 0, 2)),
  ...lastRead,
];

export const successors = histories("successors", Shop, { count: 7, phases: succession(late) });
export const setbacks = histories("setbacks", Shop, { count: 4, phases: succession(doomed) });

const any = {
  on: oneOf(0, 0, 0, 1),
  product: someProduct,
  pace: weighted([1, overlapping], [1, manner.pace]),
};
const anyRead = { ...slowRead, ...any, query: weighted([3, slowRead.query], [1, doomed(shortMs)]) };

export const mixed = histories("mixed", Shop, {
  count: 10,
  phases: () => [
    [
      8,
      16,
      { read: [5, anyRead], update: [2, { ...slowUpdate, ...any }], wait: [3, shortMs], evict: [1, 0] },
    ],
    ...lastRead,
  ],
});
