import { alone, between, crashing, failing, histories, HOUR_MS, LOOKALIKE_NAMES } from "cachelab/spec";
import { magnitude, oneOf, overlapping, partway, repeated, scriptFor, slow, sometimes } from "cachelab/spec";
import { stalling, unanswered, weighted } from "cachelab/spec";
import { Feed } from "./feed";

const { catchUp, everyoneCatchesUp, fail, leap, settle, wait, write, writeMany } = scriptFor<Feed>();
const [on, slowMs] = [between(0, 1), magnitude(1, 40_000)];
const batchSize = weighted([3, between(1, 4)], [1, magnitude(5, 1000)]);
const change = {
  product: weighted([2, 0], [1, between(1, 3)]),
  kind: oneOf("price", "delete", "move", "delete", "name", "version"),
  isReread: oneOf(false, true),
  gap: weighted([3, 0], [2, magnitude(1, 60)]),
};
const [writes, call] = [write(change, 0, 5), catchUp({ on, batchSize })];
const watched = { setting: {}, movesPerCall: 30_000 };
const unwatched = { ...watched, setting: { isUnwatched: true } };

/** Every kind of change, mostly to one product. */
export const changing = histories("changing", Feed, {
  ...watched,
  count: 10,
  phases: repeated(3, write(change, 2, 7), call),
});

/** The most batches and the largest one that the README names. Its first command fails, and then its second. */
export const backlogs = histories("backlogs", Feed, {
  ...unwatched,
  count: 1,
  phases: [
    [writeMany({ count: 120, products: 120 }), catchUp({ on, batchSize: 1, pace: stalling(HOUR_MS, 8) })],
    [settle(), writeMany({ count: 1100, products: 1100 })],
    [0, 1].map((skip) => catchUp({ on, batchSize: 1050, command: { fail: true, skip } })),
    catchUp({ on, batchSize: 1050 }),
  ],
});

const names = LOOKALIKE_NAMES.filter((name) => name !== "");
const turn = { on, batchSize, consumer: between(0, 1), pace: weighted([3, alone], [1, overlapping]) };

/** Consumers with names that look alike each read the same changes. */
export const namesakes = histories("namesakes", Feed, {
  count: 1,
  setting: { isUnwatched: true, consumers: names },
  phases: repeated(2, write(change), everyoneCatchesUp({ on: 0, batchSize: 2 })),
});

const YEAR_MS = 365 * 24 * HOUR_MS;
const idleMs = weighted([1, magnitude(1000, YEAR_MS)], [1, YEAR_MS]);
const pair = { isUnwatched: true, consumers: ["cache", "search"] };

/** Two consumers take turns, up to a year apart. */
export const consumers = histories("consumers", Feed, {
  count: 6,
  setting: pair,
  phases: repeated(3, writes, catchUp(turn, 2), settle(), leap(idleMs, 0, 1)),
});

const held = [0, 1, 2, 3].map((skip) => ({ replyDelayMs: 100, skip }));

/** One consumer is behind. While each of its requests in turn is slow, the other runs on the same instance. */
export const sharing = histories("sharing", Feed, {
  count: 1,
  setting: pair,
  phases: [...held.map((query) => ({ query })), ...held.map((command) => ({ command }))].map((slowness) => [
    [writeMany({ count: 3, products: 3 }), catchUp({ on: 0, consumer: 1, batchSize: 3 }), write(change)],
    [catchUp({ on: 0, batchSize: 1, pace: overlapping, ...slowness }), wait(50)],
    [catchUp({ on: 0, consumer: 1, batchSize: 3 }), settle()],
  ]),
});

const burst = writeMany({ count: magnitude(1, 12), products: 1 });

/** Runs of changes to one row, which a reader caches again after every step. */
export const bursts = histories("bursts", Feed, {
  ...watched,
  count: 4,
  setting: { hasBusyReader: true },
  phases: [
    repeated(2, burst, writes, catchUp({ on, batchSize: between(1, 6) })),
    [writeMany({ count: magnitude(30, 100), products: 1 }), catchUp({ on, batchSize: oneOf(100, 30) })],
  ],
});

/** The same with one run as long as the largest batch. */
export const flood = histories("flood", Feed, {
  ...watched,
  count: 1,
  setting: { hasBusyReader: true },
  phases: [writeMany({ count: 1050, products: 1 }), catchUp({ on, batchSize: 1050 })],
});

/** Changes at every point of a call. */
export const during = histories("during", Feed, {
  ...unwatched,
  count: 3,
  schedules: 9,
  phases: [
    [writeMany({ count: 3, products: 3 }), catchUp({ on, batchSize: between(1, 2), pace: partway(8) })],
    [writeMany({ count: between(1, 3), products: 3 }), writes, call],
  ],
});

/** A crash at every point of a call. */
export const crashes = histories("crashes", Feed, {
  ...watched,
  count: 2,
  schedules: 12,
  phases: [
    writeMany({ count: between(5, 9), products: 9 }),
    [catchUp({ on, batchSize: between(1, 3), pace: crashing(10) }), call],
  ],
});

const mishap = sometimes(0.6, weighted([3, failing(slowMs, 4)], [1, unanswered(0, 4)], [1, slow(slowMs, 4)]));
const crawl = { delayMs: 40_000, times: 1e6 };
const pace = weighted([5, alone], [1, stalling(slowMs, 8)], [1, partway(8)], [1, crashing(8)]);
const troubled = catchUp({ on, batchSize: between(1, 4), pace, query: mishap, command: mishap });

/** Single requests fail, go unanswered or are slow. In the last call, every request is slow. */
export const failures = histories("failures", Feed, {
  ...watched,
  count: 10,
  phases: [
    repeated(3, writeMany({ count: between(1, 6), products: 6 }), troubled, writes, call),
    [writeMany({ count: 1, products: 1 }), catchUp({ on, batchSize, query: crawl, command: crawl }, 0, 1)],
  ],
});

const what = oneOf("redis", "redis", "database", "saveOffset", "readChanges");

/** An outage begins in the middle of a call, and the instance goes on trying. */
export const outages = histories("outages", Feed, {
  ...unwatched,
  count: 6,
  phases: repeated(2, [
    [writeMany({ count: 5, products: 5 }), catchUp({ on: 0, batchSize: 2, pace: partway() })],
    fail({ what, ms: weighted([1, slowMs], [1, 2 * HOUR_MS]) }),
    [catchUp({ on: 0, batchSize: 2 }, 1, 12), settle(), call],
  ]),
});
