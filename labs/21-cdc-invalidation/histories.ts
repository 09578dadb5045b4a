import { alone, between, crashing, failing, histories, HOUR_MS, inRounds } from "cachelab/spec";
import { LOOKALIKE_NAMES, magnitude, oneOf, overlapping, partway, slow, sometimes } from "cachelab/spec";
import { stalling, unanswered, weighted, type Workload, type Phase, type Shape } from "cachelab/spec";
import { Feed, type Setting } from "./feed";

type Part = Phase<Feed>;

const [on, product, slowMs] = [between(0, 1), weighted([2, 0], [1, between(1, 3)]), magnitude(1, 40_000)];
const kind = oneOf("price", "delete", "move", "delete", "name", "version");
const write = {
  product,
  kind,
  isReread: oneOf(false, true),
  gap: weighted([3, 0], [2, magnitude(1, 60)]),
};
const batchSize = weighted([3, between(1, 4)], [1, magnitude(5, 1000)]);

const unwatched = { isUnwatched: true };
const settle: Part = [1, 1, { settle: [1] }];
const writes: Part = [0, 5, { write: [1, write] }];
const many = (count: Shape<number>, products: number): Part => [
  1,
  1,
  { writeMany: [1, { count, products }] },
];
const call = (how: object = {}): Part => [1, 1, { catchUp: [1, { on, batchSize, ...how }] }];
const play = (
  id: string,
  count: number,
  parts: Part[],
  schedules: number = 1,
  setting: Setting = {},
): Workload<Feed> =>
  histories(id, Feed, { count, schedules, setting, movesPerCall: 30_000, phases: () => parts });

export const changing = play("changing", 12, inRounds(3, [[2, 7, { write: [1, write] }], call()]));

const held = call({ batchSize: 1, pace: stalling(HOUR_MS, 8) });
const backlog = [many(120, 120), held, settle, many(1100, 1100), call({ batchSize: 1050 })];
export const backlogs = play("backlogs", 1, backlog, 1, unwatched);

const idle: Part = [0, 1, { leap: [1, magnitude(1000, 365 * 24 * HOUR_MS)] }];
const turn = call({ consumer: between(0, 1), pace: weighted([3, alone], [1, overlapping]) });
const names = LOOKALIKE_NAMES.filter((name) => name !== "" && !(name in {}));
export const consumers = histories("consumers", Feed, {
  count: 12,
  setting: {
    ...unwatched,
    consumers: oneOf(...names.slice(1).map((name, at) => [at < 6 ? names[0] : names[at], name])),
  },
  phases: () => inRounds(3, [writes, turn, turn, settle, idle]),
});

const burst = [many(magnitude(1, 12), 1), writes, call({ batchSize: between(1, 6) })];
const flood = [many(magnitude(30, 300), 1), call({ batchSize: oneOf(300, 150, 30) })];
export const bursts = play("bursts", 5, [...inRounds(2, burst), ...flood], 1, { hasBusyReader: true });

const interrupted = [call({ batchSize: between(1, 2), pace: partway(8) }), many(between(1, 3), 3), writes];
export const during = play("during", 3, [many(3, 3), ...interrupted, call()], 9, unwatched);

const crashed = [many(between(5, 9), 9), call({ batchSize: between(1, 3), pace: crashing(10) })];
export const crashes = play("crashes", 2, [...crashed, call()], 12);

const mishap = sometimes(0.6, weighted([3, failing(slowMs, 4)], [1, unanswered(0, 4)], [1, slow(slowMs, 4)]));
const pace = weighted([5, alone], [1, stalling(slowMs, 8)], [1, partway(8)], [1, crashing(8)]);
const troubled = call({ batchSize: between(1, 4), pace, query: mishap, command: mishap });
export const failures = play("failures", 10, inRounds(3, [many(between(1, 6), 6), troubled, writes, call()]));

const what = oneOf("redis", "redis", "database", "saveOffset", "readChanges");
const down: Part = [1, 1, { fail: [1, { what, ms: weighted([1, slowMs], [1, 2 * HOUR_MS]) }] }];
const tries: Part = [1, 12, { catchUp: [1, { on: 0, batchSize: 2 }] }];
const begun = call({ on: 0, batchSize: 2, pace: partway() });

export const outages = play(
  "outages",
  6,
  inRounds(2, [many(5, 5), begun, down, tries, settle, call()]),
  1,
  unwatched,
);
