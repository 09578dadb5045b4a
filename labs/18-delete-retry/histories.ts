import { alone, between, crashing, failing, histories, HOUR_MS, inRounds, magnitude } from "cachelab/spec";
import { oneOf, overlapping, partway, singleActions, slow, someChanges, someProduct } from "cachelab/spec";
import { sometimes, stalling, weighted, type Phase } from "cachelab/spec";
import { LARGEST_BACKLOG, Outbox, type Fault } from "./outbox";

type Step = Phase<Outbox>;

// The relay's call never ends. These allow for 100 steps a second and their timers, on every entry that waits.
const common = { setting: { alertAfterMs: 5000 }, movesPerCall: 250_000, movesPerRun: 250_000 };

const { once, maybe } = singleActions<Outbox>();
const anyFault = oneOf<Fault>("redis", "redis", "readOutbox", "acknowledgeOutbox");
const [start, repair, owe] = [
  once({ startRelay: [1] }),
  once({ repair: [1] }),
  once({ owe: [1, someProduct] }),
];
const [midPass, recover] = [once({ relaySteps: [1, between(1, 4)] }), once({ wait: [1, 2200] })];
const pace = weighted([3, alone], [1, overlapping], [2, partway(3)], [1, stalling(700, 3)], [2, crashing(3)]);
const query = sometimes(0.25, weighted([1, failing()], [1, slow(magnitude(1, 100))]));
const update = { on: between(0, 1), pace, product: someProduct, changes: someChanges };

export const writers = histories("writers", Outbox, {
  ...common,
  count: 12,
  phases: () => [
    maybe({ startRelay: [1] }),
    ...inRounds<Step>(3, [
      maybe({ fail: [1, anyFault] }),
      [1, 3, { update: [4, { ...update, query }], cache: [1, 0], owe: [1, 0] }],
      once({ wait: [1, oneOf(0, 250, 250)] }),
      repair,
      maybe({ wait: [1, 2200] }),
    ]),
  ],
});

/** At each point of an update, a reader caches the row, and then its writer or another dies. */
export const crashes = histories("crashes", Outbox, {
  ...common,
  count: 8,
  schedules: 5,
  phases: () => [
    maybe({ fail: [1, "redis"] }),
    once({ update: [1, { ...update, on: 0, product: 0, pace: partway(3) }] }),
    once({ cache: [1, 0] }),
    once({ owe: [1, 0], crash: [1, 0], wait: [1, 20] }),
    once({ wait: [1, 20] }),
    once({ crash: [1, 0] }),
  ],
});

/** Each trouble ends just after a try, the worst time for a relay that backs off. */
export const troubles = histories("troubles", Outbox, {
  ...common,
  count: 6,
  phases: () => [
    maybe({ startRelay: [1] }),
    ...inRounds<Step>(3, [
      [1, 2, { fail: [1, anyFault] }],
      [1, 3, owe[2]],
      start,
      once({ wait: [1, magnitude(100, 12_000)] }),
      maybe({ leap: [1, magnitude(60_000, 72 * HOUR_MS)] }),
      midPass,
      repair,
      recover,
    ]),
  ],
});

/** For what only many tries bring out: a count that runs out, or a pause that grows slowly. */
export const longHaul = histories("long haul", Outbox, {
  ...common,
  count: 1,
  setting: { alertAfterMs: 61_000 },
  phases: () => [
    start,
    ...(["redis", "acknowledgeOutbox", "readOutbox", undefined] as const).flatMap((fault) => [
      ...(fault ? [once({ fail: [1, fault] }), owe] : []),
      once({ wait: [1, fault === "redis" ? 66_000 : 17_000] }),
      once({ leap: [1, 72 * HOUR_MS] }),
      once({ wait: [1, 2200] }),
      once({ relaySteps: [1, 2] }),
      ...(fault ? [repair, recover] : [owe]),
    ]),
  ],
});

export const relays = histories("relays", Outbox, {
  ...common,
  count: 8,
  phases: () =>
    inRounds<Step>(3, [
      [1, 3, owe[2]],
      start,
      midPass,
      once({ owe: [2, 0], crashRelay: [2], update: [1, { ...update, product: 0, pace: crashing(2) }] }),
      start,
      recover,
    ]),
});

export const backlogs = histories("backlogs", Outbox, {
  ...common,
  count: 4,
  phases: () => [
    maybe({ startRelay: [1] }),
    maybe({ fail: [1, anyFault] }),
    once({ backlog: [1, { size: oneOf(LARGEST_BACKLOG, 101, 257), products: oneOf(1, 7, 60) }] }),
    start,
    midPass,
    maybe({ crashRelay: [1], owe: [1, 0] }),
  ],
});

export const largest = histories("largest", Outbox, {
  ...common,
  count: 1,
  phases: () => [once({ backlog: [1, { size: LARGEST_BACKLOG, products: LARGEST_BACKLOG }] })],
});

export const alarms = histories("alarms", Outbox, {
  ...common,
  count: 3,
  setting: { alertAfterMs: oneOf(5000, 6500, 9000) },
  phases: ({ alertAfterMs }) => [
    start,
    maybe({ wait: [1, alertAfterMs] }),
    ...inRounds<Step>(4, [
      once({ fail: [1, "redis"] }),
      [1, 3, owe[2]],
      once({ wait: [1, oneOf(alertAfterMs - 2100, alertAfterMs + 4100, 2 * alertAfterMs + 4100)] }),
      maybe({ owe: [1, 3] }),
      repair,
      recover,
    ]),
  ],
});
