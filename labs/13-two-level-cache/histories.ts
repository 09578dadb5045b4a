import { alone, anyManner, between, failing, fields, histories, inRounds, magnitude } from "cachelab/spec";
import { oneOf, overlapping, partway, racing, singleActions, slow, someChanges } from "cachelab/spec";
import { someProduct, sometimes, stalling, weighted, type Phase, type Shape } from "cachelab/spec";
import { Shop } from "./shop";

type Step = Phase<Shop>;

const delayMs = magnitude(1, 1500);
const { on, pace } = anyManner(delayMs, 3);
const roomy = { maxEntries: 4, localMs: oneOf(5000, 30_000) };
const plain = { on: between(0, 1), product: someProduct };
const first = { on: 1, product: 0 };
const query = sometimes(0.2, weighted([1, slow(delayMs)], [1, failing()]));
const read = { on, pace, product: someProduct, query, late: sometimes(0.25, slow(delayMs, 2)) };
const update = { on, pace, product: someProduct, changes: someChanges, query: sometimes(0.2, slow(delayMs)) };
const plainUpdate = { on: 0, product: 0, changes: someChanges };
const overtaken = (
  product: number,
  skip: Shape<number>,
  replyDelayMs: Shape<number> = 400,
): Shape<Parameters<Shop["read"]>[0]> => ({
  on: 1,
  product,
  pace: overlapping,
  late: fields({ replyDelayMs, skip }),
});
const share = oneOf(0.3, 0.48, 0.9, 1, 1);

const { once, maybe } = singleActions<Shop>();
const cached = (product: number): Step => once({ cache: [1, { product, leftMs: 600_000 }] });
const lastLook = (product: number): Step[] => [
  once({ settle: [1] }),
  once({ wait: [1, 31] }),
  once({ read: [1, { on: 1, product }] }),
];

export const lifetimes = histories("lifetimes", Shop, {
  count: 10,
  setting: { maxEntries: 4, localMs: magnitude(200, 900_000) },
  phases: ({ localMs }) =>
    [0, 1, 2].flatMap((product) => [
      maybe({
        cache: [1, { product, leftMs: weighted([2, magnitude(30, 1000)], [1, Math.min(localMs, 600_000)]) }],
      }),
      once({ read: [1, { ...read, on: 1, product, pace: weighted([1, alone], [1, stalling(delayMs, 2)]) }] }),
      [2, 4, { revisit: [4, { on: weighted([3, 1], [1, 0]), product, share }], change: [1, product] }],
    ]),
});

/** The entry runs out at each point of a slow read, or soon after it. */
export const slowReads = histories("slow reads", Shop, {
  count: 4,
  setting: roomy,
  phases: () =>
    [0, 1, 2, 3].flatMap((product) => [
      once({ cache: [1, { product, leftMs: oneOf(100, 450) }] }),
      once({ read: [1, { on: 1, product, late: slow(300, 1) }] }),
      once({ wait: [1, 150] }),
      once({ read: [1, { on: 1, product }] }),
    ]),
});

export const crowds = histories("crowds", Shop, {
  count: 6,
  setting: { maxEntries: oneOf(2, 3, 1, 2, 3, 5), localMs: 2000 },
  phases: ({ maxEntries }) => {
    const product = between(0, maxEntries + 1);
    const actions: Step[2] = {
      read: [16, { on: 0, product }],
      browse: [2, { from: product, count: between(2, 3) }],
      update: [1, { ...plainUpdate, on: between(0, 1), product }],
      drop: [1, { on: 0, ms: 10 }],
    };
    const [pause, recall] = [maybe({ wait: [1, oneOf(700, 1400, 2100)] }), once({ recall: [1, 0] })];
    return inRounds<Step>(4, [pause, [2, maxEntries + 2, actions], maybe({ wait: [1, 700] }), recall]);
  },
});

/** A row leaves memory in each way. Its next copy must not inherit the first one's place or time. */
export const comebacks = histories("comebacks", Shop, {
  count: 2,
  setting: { maxEntries: 2, localMs: oneOf(1000, 2000) },
  phases: ({ localMs }) => {
    const removals: Step[2][] = [
      { wait: [1, localMs] },
      { browse: [1, { from: 1, count: 3 }] },
      { update: [1, plainUpdate] },
      { drop: [1, { on: 0, ms: between(1, 50) }] },
    ];
    const readOf = (product: number): Step => once({ read: [1, { on: 0, product }] });
    const revisit = (share: number): Step => once({ revisit: [1, { on: 0, product: 0, share }] });
    const pause = once({ wait: [1, between(0.6 * localMs, 0.8 * localMs)] });
    return removals.flatMap((removal) => [
      revisit(1),
      readOf(1),
      once(removal),
      pause,
      readOf(0),
      readOf(2),
      revisit(0.48),
    ]);
  },
});

export const largest = histories("largest", Shop, {
  count: 1,
  setting: { maxEntries: 120, localMs: 30_000 },
  phases: () => [
    once({ browse: [1, { from: 0, count: 120 }] }),
    once({ recall: [1, 0] }),
    once({ read: [1, { on: 0, product: 120 }] }),
    once({ recall: [1, 0] }),
  ],
});

export const updates = histories("updates", Shop, {
  count: 6,
  setting: roomy,
  phases: () =>
    inRounds<Step>(2, [
      [2, 6, { read: [3, read], update: [1, update], deafen: [1, 0], settle: [1] }],
      [3, 4, { read: [1, { on, product: between(0, 3) }] }],
      once({ read: [1, { on, product: 0 }] }),
      once({ update: [1, plainUpdate] }),
      once({ read: [1, { on: 0, product: 0 }] }),
      once({ wait: [1, 26] }),
      [2, 3, { recall: [1, on] }],
    ]),
});

/** A read at every point of an update, on its instance or another. */
export const races = histories("races", Shop, {
  count: 4,
  schedules: 5,
  setting: roomy,
  phases: () => [
    cached(0),
    once({ start: [1, 1], read: [1, first] }),
    once({ update: [1, { ...plainUpdate, pace: weighted([3, stalling(60, 3)], [1, racing]) }] }),
    once({ wait: [1, 3] }),
    once({ read: [3, first], update: [1, { ...plainUpdate, on: 1 }] }),
    ...lastLook(0),
  ],
});

/** Whole updates while a reply is on its way, and a whole read while a write is. */
export const overtaking = histories("overtaking", Shop, {
  count: 6,
  setting: roomy,
  phases: () => [
    ...[0, 1, 2].flatMap<Step>((product) => [
      ...(product < 2 ? [cached(product)] : []),
      once({ read: [1, overtaken(product, product < 2 ? oneOf(0, 0, 0, 1) : 1)] }),
      once({ wait: [1, 10] }),
      [1, 2, { update: [1, { ...plainUpdate, product, on: between(0, 1) }] }],
      once({ wait: [1, oneOf(0, 50, 50)] }),
      maybe({ read: [1, { on: 1, product, pace: overlapping }] }),
      ...lastLook(product),
    ]),
    maybe({ deafen: [1, 1] }),
    once({ update: [1, { ...plainUpdate, on: 1, pace: partway(2), query: sometimes(0.7, slow(100)) }] }),
    once({ read: [1, first] }),
    ...lastLook(0),
  ],
});

export const outages = histories("outages", Shop, {
  count: 7,
  setting: { maxEntries: oneOf(2, 4), localMs: oneOf(400, 3000, 60_000) },
  phases: ({ localMs }) =>
    inRounds<Step>(2, [
      [1, 3, { read: [2, plain], update: [1, plainUpdate] }],
      maybe({ read: [1, { ...plain, pace: partway(2) }] }),
      once({ outage: [1, { ms: weighted([1, magnitude(1, 3000)], [2, Math.min(3 * localMs, 9000)]) }] }),
      [4, 7, { read: [2, plain], revisit: [2, { ...plain, share }], recall: [1, between(0, 1)] }],
      once({ settle: [1] }),
      [1, 2, { read: [1, plain] }],
    ]),
});

/** A message is lost, and then the connection drops: again and again. */
export const drops = histories("drops", Shop, {
  count: 6,
  setting: roomy,
  phases: () =>
    [0, 1, 2].flatMap((product) => [
      cached(product),
      once({ read: [1, overtaken(product, oneOf(0, 0, 1), oneOf(0, 400))] }),
      once({ wait: [1, 10] }),
      once({ deafen: [1, 1] }),
      once({ update: [1, { ...plainUpdate, product }] }),
      once({ drop: [1, { on: 1, ms: magnitude(1, 3000) }], outage: [1, { ms: magnitude(1, 3000) }] }),
      ...lastLook(product),
    ]),
});
