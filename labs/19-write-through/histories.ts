import { actionsOf, ageingPhases, alone, between, callPhases, everyPoint, failing } from "cachelab/spec";
import { histories, HoldingScene, HOUR_MS, inRounds, lastRead, magnitude, overlapping } from "cachelab/spec";
import { partway, racing, slow, someChanges, someOf, someProduct, sometimes, stalling } from "cachelab/spec";
import { unanswered, weighted } from "cachelab/spec";
import type { Call, LabInstance, Manner, Phase, Point, Shape } from "cachelab/spec";
import type * as Answer from "./starter";

const LONGEST_STALL_MS = 1980;

export class Shop extends HoldingScene<typeof Answer> {
  private readonly delays = new Map<number, { ms: number; calls: Call[] }>();

  /** A delay can reach every call on its instance, so those of calls that overlap there must fit in 2 s together. */
  protected override perform(manner: Manner, make: (a: LabInstance<typeof Answer>) => Call): Promise<void> {
    const { on, pace, query, command } = manner;
    const isBusy = (call: Call): boolean => this.reachOf(call).endedAt > this.world.now;
    if (!this.delays.get(on)?.calls.some(isBusy)) this.delays.set(on, { ms: 0, calls: [] });
    const spent = this.delays.get(on)!;
    const lengths = [query, command].map((each) => (each?.delayMs ?? 0) + (each?.replyDelayMs ?? 0));
    const ms = lengths[0] + lengths[1] + (pace?.kind === "stalling" ? pace.ms : 0);
    const fits = spent.ms + ms <= LONGEST_STALL_MS;
    if (fits) spent.ms += ms;
    return super.perform(fits ? manner : { on }, (a) => spent.calls[spent.calls.push(make(a)) - 1]);
  }
}

const { anyone, evict, moment, perhaps, read, settle, started, update, wait } = callPhases;
const act = actionsOf<Shop>();
type Phases = Phase<Shop>[];
type Workload = ReturnType<typeof histories<Shop>>;

// Code that polls without a pause may do so for 10 s.
const workload = (id: string, count: number, phases: Phases, schedules: number = 1): Workload =>
  histories(id, Shop, {
    count,
    schedules,
    movesPerCall: 100_000,
    movesPerRun: 400_000,
    phases: () => phases,
  });
const two = between(0, 1);
const calls = (min: number, max: number, on: Shape<number>, manner: object = {}): Phase<Shop> =>
  someOf<Shop>(min, max, update(on, manner), read(on, manner));
const perhapsCached = perhaps(read(two));

const lone = { product: someProduct, query: sometimes(0.2, slow(magnitude(1, LONGEST_STALL_MS))) };
const turn = [
  someOf<Shop>(1, 1, read(anyone, lone), update(anyone, { ...lone, changes: someChanges })),
  settle,
];
export const turns = workload("turns", 2, inRounds(2, [...inRounds(6, turn), wait(magnitude(1, HOUR_MS))]));
export const ageing = workload("ageing", 3, ageingPhases({ on: two }));
export const evictions = workload(
  "evictions",
  1,
  [read(0), moment, read(two, { pace: partway(1) }), evict],
  6,
);

/** An update and a read try to overtake a slow query, from another instance and from the same. */
const overtaking = (slowCall: typeof read): Phases =>
  [between(40, 200), 60, LONGEST_STALL_MS].flatMap((replyDelayMs, round) => [
    slowCall(0, { ...started, query: { replyDelayMs } }),
    moment,
    update(round === 1 ? 0 : 1),
    round === 0 ? perhaps(evict) : evict,
    perhaps(read(two)),
    ...lastRead,
    evict,
  ]);
export const slowLoads = workload("slow loads", 1, overtaking(read));
export const slowWrites = workload("slow writes", 1, overtaking(update));
export const slowCommands = workload("slow commands", 8, [
  perhapsCached,
  calls(1, 1, 0, { ...started, command: slow(80, 4) }),
  moment,
  update(two),
  perhaps(evict),
  perhaps(read(two)),
  ...lastRead,
]);

/** A reply is on its way while the row changes, and the same instance reads again. */
export const slowHits = workload(
  "slow hits",
  1,
  [0, 1, 2].flatMap((skip) => [
    read(0),
    moment,
    read(0, { ...started, command: { replyDelayMs: 250, skip } }),
    moment,
    update(1),
    read(0),
    settle,
  ]),
);

/** A round for each point of a miss, and of an update of a cached row. */
const atEveryPoint = (round: (point: Point) => Phases): Phases =>
  everyPoint(0).flatMap((point) => [
    evict,
    read(0, started),
    ...round(point),
    settle,
    update(0, started),
    ...round(point),
    settle,
  ]);
export const stalls = workload(
  "stalls",
  2,
  atEveryPoint((point) => [act("holdAt", point), update(1), someOf<Shop>(0, 2, read(2), evict), ...lastRead]),
);

/** If they take turns, the last one waits for about 8 s. */
const slowWriters = [0, 1, 2, 3, 4].map((on) => update(on, { ...started, query: { replyDelayMs: 1900 } }));
export const queue = workload("queue", 1, [...slowWriters, ...lastRead]);

const inARace = { pace: racing };
export const races = workload(
  "races",
  3,
  [perhapsCached, update(two, inARace), calls(2, 2, anyone, inARace), ...lastRead],
  4,
);

const anyCall = {
  product: someProduct,
  pace: weighted([3, alone], [3, overlapping], [2, partway()], [1, stalling(magnitude(1, 300))]),
  query: sometimes(0.4, slow(magnitude(1, 500))),
};
export const mixed = workload("mixed", 3, [
  someOf(8, 14, calls(1, 1, anyone, anyCall), evict, settle),
  ...lastRead,
]);

const failure = weighted([2, failing(40)], [2, unanswered(40)], [1, unanswered()]);
export const failures = workload(
  "failures",
  4,
  inRounds(3, [
    perhapsCached,
    calls(1, 1, two, { ...started, query: failure }),
    moment,
    calls(0, 2, two, started),
    settle,
    calls(1, 2, two),
    evict,
  ]),
);

/** After a long wait, the query fails just when the waiter has looked. */
export const lateFailures = workload(
  "late failures",
  1,
  [read, update].flatMap((waiter) => [
    update(0, { ...started, query: failing(30) }),
    moment,
    act("hold", 0),
    waiter(1, started),
    wait(between(700, 1500)),
    act("releaseBehind", { on: 0, poller: 1 }),
    settle,
  ]),
);

const crash = (point: Point): Phases => [act("crashAt", point), wait(10_000), read(two), update(two)];
export const crashes = workload("crashes", 1, atEveryPoint(crash));

/** Another call runs before or during a write that crashes once it has committed. */
const doomed = [update(0, { ...started, query: { delayMs: 10 } }), wait(5)];
export const crowdedCrashes = workload(
  "crowded crashes",
  1,
  [
    [read(1, { ...started, query: { replyDelayMs: 30 } }), moment, ...doomed],
    [...doomed, read(1, started)],
    [...doomed, update(1, started)],
  ].flatMap((beginning) => [...beginning, ...crash({ on: 0, pastQuery: true, steps: 0 }), settle, evict]),
);
