import {
  ABSENT,
  ageingPhases,
  anyManner,
  between,
  failing,
  histories,
  HOUR_MS,
  lastRead,
  magnitude,
} from "cachelab/spec";
import { ProductScene, racing, readingPhase, someChanges, someProduct } from "cachelab/spec";
import { sometimes, stalling, weighted } from "cachelab/spec";
import type * as Answer from "./starter";

export class Shop extends ProductScene<typeof Answer> {}

const delayMs = magnitude(1, 600);
const manner = anyManner(delayMs, 3);
const read = { ...manner, product: someProduct };
const update = { ...manner, product: someProduct, changes: someChanges };
const plain = { on: between(0, 1), product: 0 };

export const reading = histories("reading", Shop, { count: 12, phases: () => [readingPhase(read)] });

export const ageing = histories("ageing", Shop, { count: 12, phases: () => ageingPhases(plain) });

export const absence = histories("absence", Shop, {
  count: 8,
  phases: () => [
    readingPhase({ ...manner, product: weighted([3, ABSENT], [1, ABSENT + 1], [1, someProduct]) }),
  ],
});

/** Calls that take turns, with nothing slow. */
export const turns = histories("turns", Shop, {
  count: 8,
  phases: () => [
    [16, 24, { read: [3, plain], update: [2, { ...plain, changes: someChanges }], settle: [1] }],
  ],
});

export const writing = histories("writing", Shop, {
  count: 28,
  phases: () => [
    [3, 10, { update: [3, update], read: [4, read], settle: [2], wait: [1, magnitude(1, HOUR_MS)] }],
    [1, 2, { read: [1, plain] }],
    ...lastRead,
  ],
});

/** One update, with a read or another update at every point of it. */
export const races = histories("races", Shop, {
  count: 12,
  schedules: 10,
  phases: () => [
    [0, 1, { read: [1, plain] }],
    [
      1,
      1,
      { update: [1, { ...plain, changes: someChanges, pace: weighted([2, stalling(50, 3)], [1, racing]) }] },
    ],
    [1, 1, { read: [1, { ...plain, on: 2 }], update: [1, { ...plain, on: 2, changes: someChanges }] }],
    ...lastRead,
  ],
});

export const failures = histories("failures", Shop, {
  count: 14,
  phases: () => [
    [2, 6, { update: [1, { ...update, query: sometimes(0.7, failing(delayMs)) }], read: [1, read] }],
    ...lastRead,
  ],
});
