import { between, failing, histories, magnitude, oneOf, overlapping, singleActions } from "cachelab/spec";
import { slow, sometimes, weighted, type Phase } from "cachelab/spec";
import { LightDay } from "./light-day";

type Step = Phase<LightDay>;

const { once, maybe } = singleActions<LightDay>();
const on = between(0, 3);
// With its own 20 ms, a query takes up to 120.
const slowMs = weighted([1, magnitude(1, 100)], [1, 100]);
const upset: Step[2] = { wait: [2, magnitude(1, 12_000)], loseData: [1], hang: [1, magnitude(100, 12_000)] };
const watching = { on, isSteady: oneOf(false, false, true) };

/** Many rows change just after they were cached, at the opening or later, so that the longest TTLs show. */
export const shelves = histories("shelves", LightDay, {
  count: 1,
  phases: () => [
    once({ importShelf: [1, { from: 0, count: 20 }] }),
    once({ wait: [1, 11_000] }),
    once({ importShelf: [1, { from: 20, count: 40 }] }),
    once({ wait: [1, 61_000] }),
    once({ crawl: [1] }),
  ],
});

export const imports = histories("imports", LightDay, {
  count: 2,
  phases: () =>
    [0, 100, 1, 0, 101, 1].flatMap((product) => [
      maybe(upset),
      once({
        read: [2, { on, product, pace: overlapping, query: sometimes(0.5, slow(slowMs)) }],
        update: [1, { ...watching, product }],
      }),
      once({ wait: [1, magnitude(1, 900)] }),
      once({ importOne: [1, { ...watching, product }] }),
      once({ hang: [1, oneOf(3000, 12_000)], wait: [2, 3000] }),
    ]),
});

/** An update at any point of a fill or of another update, with Redis hanging or losing its data in between. */
export const updates = histories("updates", LightDay, {
  count: 3,
  phases: () =>
    [0, 100, 0, 1, 100, 0].flatMap((product) => [
      [0, 2, upset],
      once({ update: [1, { ...watching, product }], readEverywhere: [1, product] }),
      once({ wait: [1, oneOf(0, 400, 2200, 11_000)] }),
      once({
        read: [3, { on, product, pace: overlapping, query: { replyDelayMs: slowMs } }],
        update: [1, { ...watching, product, pace: overlapping, query: { replyDelayMs: slowMs } }],
      }),
      once({ wait: [1, magnitude(1, 120)] }),
      once({ update: [1, { ...watching, product, query: sometimes(0.2, slow(slowMs)) }] }),
    ]),
});

const query = sometimes(
  0.4,
  weighted([1, slow(slowMs)], [2, failing().map((mishap) => ({ ...mishap, only: "takeStock" }))]),
);
const buy = { on, product: between(0, 4), pace: sometimes(0.3, overlapping), query };

export const buys = histories("buys", LightDay, {
  count: 3,
  phases: () => [
    ...[0, 1, 2].flatMap<Step>(() => [
      [4, 7, { buy: [1, buy] }],
      once({ ...upset, update: [1, { ...watching, product: 2 }] }),
    ]),
    once({ sellOut: [1] }),
  ],
});
