import { actionsOf, alone, between, callPhases, everyPoint, failing, fields, histories } from "cachelab/spec";
import { HoldingScene, HOUR_MS, inRounds, magnitude, oneOf, overlapping, racing, slow } from "cachelab/spec";
import { someOf, someProduct, sometimes, weighted } from "cachelab/spec";
import type { Choice, Manner, Phase, Shape } from "cachelab/spec";
import type * as Answer from "./starter";

type Options = Answer.ExpiryOptions;

export class Shop extends HoldingScene<typeof Answer, Options> {
  /** A row that has been loaded changes before the next read, so what a read gives tells which load it came from. */
  override read(call: Manner & { product: number }): Promise<void> {
    const id = this.ids[call.product];
    const { began, row } = this.rows.of(id).at(-1)!;
    if (this.loadsOf(id).some(({ ran, result }) => result && ran > began))
      this.world.db.direct.updateProduct(id, { price: row!.price + 1 });
    return super.read(call);
  }

  /** Waits until the row that was last loaded is this much older than a limit. */
  ageTo({ limit, byMs }: { limit: "freshMs" | "keepMs"; byMs: number }): Promise<void> {
    const load = this.loadsOf(this.ids[0]).findLast(({ endedAt, error }) => endedAt && !error);
    return this.world.sleepUntil((load?.endedAt ?? 0) + this.setting[limit] + byMs);
  }
}

const options: Choice<Options> = weighted<Options>(
  [1, { lockMs: 1370, freshMs: 5430, keepMs: 30_650 }],
  [
    3,
    fields({
      lockMs: magnitude(300, 60_000),
      beyondLock: magnitude(200, HOUR_MS),
      beyondFresh: magnitude(1500, 48 * HOUR_MS),
    }).map(({ lockMs, beyondLock, beyondFresh }) => ({
      lockMs,
      freshMs: lockMs + beyondLock,
      keepMs: 4 * lockMs + beyondLock + beyondFresh,
    })),
  ],
);
const tight: Choice<Options> = oneOf({ lockMs: 640, freshMs: 900, keepMs: 1330 });

type Phases = Phase<Shop>[];
const { anyone, moment, perhaps, read, settle, started, wait } = callPhases;
const act = actionsOf<Shop>();
const ageTo = (limit: "freshMs" | "keepMs", byMs: Shape<number>): Phase<Shop> =>
  act("ageTo", { limit, byMs });
const ageToStale = act("ageTo", oneOf({ limit: "freshMs", byMs: 55 }, { limit: "keepMs", byMs: -160 }));
const stale: Phases = [settle, ageTo("freshMs", 55)];
const probe: Phases = [read(anyone), wait(120)];

function workload(
  id: string,
  count: number,
  phases: (options: Options) => Phases,
  more: object = {},
): Workload {
  // A cold read may poll for as long as a lock lasts.
  return histories(id, Shop, { count, setting: options, movesPerCall: 80_000, phases, ...more });
}
type Workload = ReturnType<typeof histories<Shop, Options>>;

const slowly = (mostMs: number): object => ({ query: sometimes(0.6, slow(magnitude(100, mostMs))) });
const coldRead = { on: anyone, product: someProduct, pace: weighted([1, alone], [1, overlapping]) };
export const coldReads = workload("cold reads", 4, () => [
  read(0, { query: sometimes(0.7, failing(oneOf(0, 100))) }),
  [3, 6, { read: [3, { ...coldRead, query: sometimes(0.5, slow(100)) }], settle: [1] }],
  settle,
  ...probe,
]);

export const freshReads = workload("fresh reads", 6, ({ freshMs }) => [
  read(0, slowly(6000)),
  settle,
  read(anyone, { product: someProduct }),
  wait(freshMs >> 2),
  read(anyone),
  ageTo("freshMs", -90),
  ...probe,
]);

/** The row goes stale again and again, and is read just inside each limit. */
export const refreshes = workload("refreshes", 8, ({ lockMs }) => [
  read(0),
  ...inRounds(2, [
    settle,
    perhaps(ageTo("freshMs", -90)),
    read(anyone),
    ageToStale,
    read(anyone, slowly(lockMs - 110)),
    wait(120),
  ]),
  ...stale,
  ...probe,
  read(anyone),
]);

export const slowRefreshes = workload("slow refreshes", 5, ({ lockMs }) => [
  read(0, { product: 2 }),
  read(0),
  ...inRounds(2, [
    ...stale,
    read(anyone, { ...started, query: { delayMs: lockMs - 60 } }),
    moment,
    read(anyone, { product: 2 }),
    someOf<Shop>(1, 2, read(anyone)),
    wait(lockMs - 110),
    read(anyone),
    wait(120),
  ]),
]);

/** A refresh outlasts its lock, and fails while the next one runs. */
export const lateRefreshes = workload("late refreshes", 3, ({ lockMs }) => [
  read(0),
  ...stale,
  read(0, { query: failing(lockMs + 120) }),
  wait(lockMs + 60),
  read(1, { query: { delayMs: lockMs - 60 } }),
  wait(100),
  read(2),
]);

export const races = workload(
  "races",
  1,
  () => [read(2), ...stale, read(0, { pace: racing }), read(1, { pace: racing }), wait(120)],
  { schedules: 8 },
);

export const overtaken = workload("overtaken", 1, () => [
  read(2),
  ...everyPoint(0).flatMap((point) => [...stale, read(0, started), act("holdAt", point), read(1), wait(30)]),
]);

/** All instances find the row stale at once, and later each in turn finds it so alone. */
export const turns = workload("turns", 2, () => [
  read(0),
  ...stale,
  ...[0, 1, 2].map((on) => read(on, started)),
  ...[0, 1, 2].flatMap((on) => [wait(120), ...stale, read(on)]),
  wait(120),
]);

/** A refresh fails, others read meanwhile, and any of them may be the one that must try again. */
export const failures = workload("failures", 7, ({ lockMs }) => [
  read(0),
  ...stale,
  ...inRounds(2, [
    read(anyone, { query: failing(oneOf(0, 15)) }),
    wait(lockMs - 100),
    read(anyone, { query: failing() }),
    wait(oneOf(180, 180, lockMs + 60)),
  ]),
  ...probe,
  read(anyone),
]);

export const crashes = workload("crashes", 3, ({ lockMs }) => [
  read(1),
  ...everyPoint(0).flatMap((point) => [
    ...stale,
    read(0, started),
    act("crashAt", point),
    wait(lockMs - 100),
    perhaps(read(1)),
    wait(160),
    read(between(1, 2)),
    wait(120),
  ]),
]);

/** Reads come just after `keepMs`, or the row goes in the middle of one, whatever happened before. */
export const oldRows = workload(
  "old rows",
  12,
  () => [
    read(0, { ...slowly(1000), command: sometimes(0.25, slow(2000, 2)) }),
    ...inRounds(2, [
      settle,
      perhaps(ageToStale),
      read(anyone, { query: sometimes(0.5, failing()) }),
      wait(60),
      ageTo("keepMs", weighted([2, 55], [1, between(-3, 0)])),
      read(anyone, { query: sometimes(0.3, failing()) }),
    ]),
  ],
  { setting: weighted([1, tight], [3, options]) },
);

export const mixed = workload(
  "mixed",
  4,
  ({ lockMs, freshMs }) => {
    const query = sometimes(
      0.4,
      weighted([1, slow(magnitude(10, 2 * lockMs))], [1, failing(magnitude(0, lockMs))]),
    );
    const waits = oneOf(30, 120, lockMs + 60, freshMs + 60);
    return [[16, 24, { read: [6, { ...coldRead, query }], wait: [6, waits], crash: [1, anyone] }]];
  },
  { setting: weighted<Options>([1, tight], [2, { lockMs: 450, freshMs: 1200, keepMs: 9000 }]) },
);
