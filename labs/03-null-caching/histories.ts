import { AbsenceScene, ABSENT, ageingPhases, anyManner, between, failing, histories } from "cachelab/spec";
import { magnitude, oneOf, overlapping, productKey, readingPhase, repeated, scriptFor } from "cachelab/spec";
import { slow, someProduct, sometimes, stalling, unusualRow, weighted, type Manner } from "cachelab/spec";
import { type Phase, type NewProduct, type ProductCall } from "cachelab/spec";
import type * as Answer from "./starter";

export const REMEMBER_MS = 60_000;

export class Shop extends AbsenceScene<typeof Answer> {
  override get writes(): ProductCall[] {
    const creates = this.calls.filter(({ functionName }) => functionName === "createProduct");
    return creates.map((call) => Object.assign(call, { id: (call.args[0] as NewProduct).id }));
  }

  create({ product, price, ...manner }: Manner & { product: number; price: number }): Promise<void> {
    return this.perform(manner, (a) => a.createProduct({ id: this.ids[product], name: "New teapot", price }));
  }

  /** A product is named after this design's own mark, if it keeps one where the row would be. */
  async nameAfterMark(): Promise<void> {
    const mark = await this.world.redis.get(productKey(this.ids[ABSENT])).catch(() => null);
    this.editRow({ product: 0, changes: { name: mark ?? "null" } });
  }
}

const { read, create, settle, sinceLoad, nameAfterMark } = scriptFor<Shop>();
const [delayMs, on, price] = [magnitude(1, 600), between(0, 1), oneOf(25, 0, 30)];
const manner = anyManner(delayMs, 3);
const absent = weighted([3, ABSENT], [1, ABSENT + 1]);
const ask = { on, product: ABSENT };
const any = { on, product: weighted([3, absent], [1, someProduct]) };
const slowly = { ...ask, query: sometimes(0.3, slow(delayMs)), command: sometimes(0.7, slow(delayMs, 2)) };

export const ageing = histories("ageing", Shop, {
  count: 8,
  phases: () => [...unusualRow, ...ageingPhases(manner)],
});

const reads = readingPhase({ ...manner, product: weighted([4, someProduct], [1, absent]) });

export const reading = histories("reading", Shop, {
  count: 5,
  phases: () => [read(ask), settle(), nameAfterMark(), settle(), reads],
});

/** An id is found absent, and asked for again at once, later, and as the 60 s end. */
export const remembering = histories("remembering", Shop, {
  count: 10,
  phases: () => [
    read(slowly),
    read(ask),
    [0, 2, { read: [2, any], create: [1, { on, product: ABSENT + 1, price }] }],
    sinceLoad({ product: ABSENT, ms: weighted([2, 59_900], [1, between(59_996, 60_001)]) }),
    read(ask, 1, 2),
  ],
});

const midway = sinceLoad({ product: ABSENT, ms: magnitude(100, 59_900).map((ms) => REMEMBER_MS - ms) });
const lapse = sinceLoad({ product: ABSENT, ms: REMEMBER_MS + 100 });

export const forgetting = histories("forgetting", Shop, {
  count: 6,
  phases: () => [read(ask), ...repeated(3, midway, read(any, 1, 3), lapse, read(ask, 1, 2))],
});

const failure = { ...any, query: failing(delayMs).map((mishap) => ({ ...mishap, times: 9 })) };
const setback: Phase<Shop>[] = [
  [1, 2, { read: [2, failure], create: [1, { ...failure, price, pace: manner.pace }] }],
  [2, 4, { read: [4, any], settle: [2], create: [1, { ...any, price }] }],
];

export const failures = histories("failures", Shop, { count: 12, phases: () => repeated(2, ...setback) });

export const creating = histories("creating", Shop, {
  count: 10,
  phases: () => [read(ask, 0, 3), create({ ...slowly, price }), read(ask, 2, 3)],
});

const frozen = create({ ...ask, price, pace: stalling(magnitude(30, 600), 3) });

/** One create, with a whole read at every point of it. */
export const races = histories("races", Shop, {
  count: 4,
  schedules: 5,
  phases: () => [read(ask, 0, 1), frozen, read({ ...ask, on: 2 }), settle(), read({ ...ask, on: manner.on })],
});

/** A create whose query is slow, with a read on its own instance or another, and then anything. */
export const mixed = histories("mixed", Shop, {
  count: 10,
  phases: () => [
    read(ask, 0, 2),
    create({ ...ask, price, pace: overlapping, query: slow(magnitude(10, 600)) }),
    ...repeated(2, read(ask), settle()),
    [
      3,
      8,
      {
        read: [6, { ...any, ...manner }],
        wait: [2, magnitude(1, 700_000)],
        create: [1, { ...any, ...manner, price }],
      },
    ],
  ],
});
