import { between, fields, histories, magnitude, oneOf, overlapping, scriptFor } from "cachelab/spec";
import { slow, someOf, sometimes, weighted, type Mishap } from "cachelab/spec";
import { LightDay } from "./light-day";

const { buy, crawl, hang, importAndRush, importOne, importShelf, loseData } = scriptFor<LightDay>();
const { read, readEverywhere, sellOut, update, updateUnwatched, wait } = scriptFor<LightDay>();

const anywhere = between(0, 3);
// With its own 20 ms, a query takes up to 120.
const slowMs = weighted([1, magnitude(1, 100)], [2, 100]);
const isSteady = oneOf(false, false, true);
const upset = someOf(0, 1, wait(magnitude(1, 12_000)), hang(magnitude(100, 12_000)), loseData());

/** Many rows change just after they were cached, at the opening or later, so that the longest TTLs show. Then bots come. */
export const shelves = histories("shelves", LightDay, {
  count: 1,
  phases: [
    [importShelf({ from: 0, count: 20 }), wait(11_000)],
    [importShelf({ from: 20, count: 40 }), importShelf({ from: 100, count: 12 }), wait(61_000), crawl()],
    [wait(3000), importAndRush({ on: anywhere, product: between(100, 300) })],
  ],
});

/** A row changes soon after a read or an update of it, and Redis may hang while it is old. */
export const imports = histories("imports", LightDay, {
  count: 2,
  phases: [0, 100, 1, 0, 101, 102].map((product, on) => {
    const place = { on: on % 4, product };
    const query = sometimes(0.5, slow(slowMs));
    return [
      upset,
      someOf(1, 1, read({ ...place, pace: overlapping, query }), update({ ...place, isSteady })),
      wait(magnitude(1, 900)),
      importOne({ ...place, isSteady }),
      someOf(1, 1, wait(3000), hang(oneOf(3000, 12_000))),
    ];
  }),
});

/** An update overtakes a fill or another update, and has one on its heels. Or its instance has just met a hang. */
export const updates = histories("updates", LightDay, {
  count: 3,
  phases: [0, 100, 1].map((product, on) => {
    const overtaken = { on: anywhere, product, pace: overlapping, query: { replyDelayMs: slowMs } };
    return [
      [upset, wait(11_000)],
      [product === 1 ? update({ ...overtaken, isSteady }) : read(overtaken), wait(magnitude(5, 100))],
      update({ on, product, isSteady, query: sometimes(0.2, slow(slowMs)) }),
      update({ on, product: 2, isSteady: false }),
      [hang(oneOf(400, 400, 3000)), read({ on, product: between(3, 99) }, 0, 6)],
      [someOf(0, 1, loseData()), readEverywhere(product), update({ on, product, isSteady })],
    ];
  }),
});

/** An update meets what its instance has left over: the clean-up of its last update, or failures as a hang ended. */
export const leftovers = histories("leftovers", LightDay, {
  count: 1,
  phases: [
    [60, 130, 200, 330, 420, 920].map((gapMs, product) => [
      [updateUnwatched({ on: 0, product }), wait(gapMs)],
      read({ on: between(1, 3), product, pace: overlapping, query: { replyDelayMs: 100 } }),
      [wait(between(5, 20)), update({ on: 0, product, isSteady: false }), wait(1100)],
    ]),
    [10, 110, 11].map((product, on) => [
      [wait(3000), hang(400), wait(390), read({ on, product: between(20, 99), pace: overlapping }, 6)],
      [readEverywhere(product), update({ on, product, isSteady: false })],
    ]),
  ],
});

const failedTake = fields<Mishap>({
  only: "takeStock",
  fail: true,
  delayMs: oneOf(0, 0, 100),
  times: oneOf(1, 1, 2, 12),
});
const query = sometimes(0.5, weighted([1, slow(slowMs)], [2, failedTake]));

/** Buys overlap and fail, with an upset among them, and then the product is bought until none is left. */
export const buys = histories("buys", LightDay, {
  count: 3,
  phases: [4, 0, 1, 3, 2].map((product) => {
    const some = buy({ on: anywhere, product, pace: sometimes(0.3, overlapping), query }, 1, 3);
    const reprice = update({ on: anywhere, product, isSteady: false }, product === 2 ? 1 : 0);
    return [some, upset, reprice, some, sellOut(product)];
  }),
});
