import { actionsOf, ageingPhases, alone, anyManner, between, callPhases, contracts } from "cachelab/spec";
import { everyPoint, failing, histories, HoldingScene, IN_FLIGHT_MS, inRounds, isRow } from "cachelab/spec";
import { magnitude, oneOf, overlapping, productKey, racing, readingPhase, slow } from "cachelab/spec";
import { someProduct, sometimes, weighted } from "cachelab/spec";
import type { Manner, Phase, Point, Shape } from "cachelab/spec";
import type * as Answer from "./starter";

const LONGEST_WAIT_MS = 120_000;

/** The setting is `lockMs`. */
export class Shop extends HoldingScene<typeof Answer, number> {
  override read({ product, waitMs = LONGEST_WAIT_MS, ...manner }: Read): Promise<void> {
    return this.perform(manner, (a) => a.getProduct(this.ids[product], { lockMs: this.setting, waitMs }));
  }

  /** Only a row goes, since the entry may be where the lock is kept. */
  override async evict(product: number): Promise<void> {
    const id = this.ids[product];
    const text = await this.world.redis.get(productKey(id)).catch(() => null);
    const held = contracts.contentOf({ type: "string", text: text ?? undefined, expiresAt: 0 });
    if (this.rows.of(id).some(({ row }) => isRow(held, row!))) await super.evict(product);
  }

  async awaitFirstAnswer(): Promise<void> {
    await this.world.until(() => this.world.db.log[0]?.endedAt !== undefined, 2 * this.setting);
    await this.wait(IN_FLIGHT_MS);
  }

  /** Whatever happened, a last read must get the row. */
  override async finish(): Promise<void> {
    await this.settle();
    if (this.troubles.some(({ kind }) => kind === "crash")) await this.leap(this.setting);
    await this.read({ on: 0, product: 0 });
    await super.finish();
  }
}

type Read = Manner & { product: number; waitMs?: number };

// Code that polls as fast as it may takes a step and sets a timer every 2 ms.
const limits = { movesPerCall: 30_000, movesPerRun: 200_000 };
const { anyone, evict, moment, perhaps, settle, started, wait } = callPhases;
const act = actionsOf<Shop>();
const start = (on: Shape<number>, more: object = {}): Phase<Shop> =>
  callPhases.read(on, { ...started, ...more });
const taking = (ms: Shape<number>, fail: Shape<boolean> = false): object => ({
  query: { delayMs: ms, fail },
});
const shortLock = oneOf(330, 330, 520, 1070);
const twice = (phases: Phase<Shop>[]): Phase<Shop>[] => inRounds(2, [...phases, settle, evict]);

const anyRead = { ...anyManner(magnitude(1, 400)), product: someProduct };
export const reading = histories("reading", Shop, {
  count: 3,
  setting: 7300,
  phases: () => [readingPhase(anyRead)],
});
export const ageing = histories("ageing", Shop, {
  count: 4,
  setting: 1230,
  phases: () => [...ageingPhases({ on: anyone }), act("change", 0), wait(601_000)],
});

export const races = histories("races", Shop, {
  count: 2,
  schedules: 8,
  setting: 1230,
  phases: () => [start(0, { pace: racing }), start(1, { pace: racing }), perhaps(start(0, { pace: racing }))],
});

/** A caller stops at some step, for less than `lockMs`, while another one runs from start to end. */
export const overtaken = histories("overtaken", Shop, {
  count: 1,
  setting: 1230,
  phases: () =>
    everyPoint(0).flatMap((point) => [
      start(0),
      act("holdAt", point),
      start(1, { pace: alone }),
      settle,
      evict,
    ]),
});

/** Callers arrive at the start of a slow rebuild, or just before it has taken `lockMs`. */
export const slowRebuilds = histories("slow rebuilds", Shop, {
  count: 5,
  ...limits,
  setting: weighted([1, oneOf(60_000, 2930)], [1, magnitude(300, 60_000)]),
  phases: (lockMs) => [
    start(0, taking(lockMs - 30)),
    wait(Math.max(lockMs - 400, 10)),
    [2, 5, { read: [2, { on: anyone, product: 0, pace: overlapping }], wait: [1, between(1, 120)] }],
    start(1),
  ],
});

/** After a short or a long wait, the fill comes just when a waiter has looked. */
export const lateFills = histories("late fills", Shop, {
  count: 1,
  ...limits,
  setting: 7300,
  phases: () =>
    [between(100, 400), between(2000, 3500)].flatMap((ms) => [
      start(0, taking(50)),
      moment,
      act("hold", 0),
      start(1),
      wait(ms),
      act("releaseBehind", { on: 0, poller: 1 }),
      settle,
      evict,
    ]),
});

const crashRound = (point: Point, gapMs: Shape<number>): Phase<Shop>[] => [
  evict,
  start(0),
  act("crashAt", point),
  wait(gapMs),
  start(1, taking(120)),
  start(2, taking(120)),
  settle,
];
export const crashes = histories("crashes", Shop, {
  count: 1,
  ...limits,
  setting: 330,
  phases: (lockMs) => everyPoint(0).flatMap((point) => crashRound(point, oneOf(0, lockMs - 20))),
});
export const longCrashes = histories("long crashes", Shop, {
  count: 3,
  ...limits,
  setting: oneOf(1070, 20_100),
  phases: (lockMs) => crashRound({ on: 0, pastQuery: true, steps: 0 }, lockMs - 700),
});

/** The first query outlives the lock. It ends while a successor loads, and then a third caller comes. */
export const slowHolders = histories("slow holders", Shop, {
  count: 8,
  ...limits,
  setting: 520,
  phases: (lockMs) => [
    start(0, taking(lockMs + 250, oneOf(true, false))),
    perhaps(wait(lockMs + 30)),
    start(between(0, 1), taking(lockMs - 40)),
    act("awaitFirstAnswer"),
    evict,
    start(2),
  ],
});

const STALLED_LOCK_MS = 330;
/** The first instance is held past its lock, goes on while a successor loads, and then a third caller comes. */
const stalledAt = (point: Shape<Point>): Phase<Shop>[] => [
  act("holdAt", point),
  wait(STALLED_LOCK_MS + 30),
  evict,
  start(1, taking(100)),
  moment,
  act("release", 0),
  moment,
  evict,
  start(2),
];
const pastQuery = (steps: number): Point => ({ on: 0, pastQuery: true, steps });
const paths: [beginning: Phase<Shop>[], points: Point[]][] = [
  [[start(0)], everyPoint(0).slice(1)],
  [[start(0, taking(0, true))], [0, 1, 2].map(pastQuery)],
  // It finds the row under its lock.
  [
    [start(0), act("holdAt", everyPoint(0)[0]), start(2, { pace: alone })],
    [3, 4, 5].map((steps) => ({ on: 0, pastQuery: false, steps })),
  ],
  // Two calls share a connection, so one's EXEC or UNWATCH ends the other's WATCH.
  [[act("evict", 1), start(0, { product: 1 }), start(0)], [6, 7].map(pastQuery)],
];
export const stalledHolders = histories("stalled holders", Shop, {
  count: 1,
  setting: STALLED_LOCK_MS,
  phases: () =>
    paths.flatMap(([beginning, points]) =>
      points.flatMap((point) => [...beginning, ...stalledAt(point), settle, evict]),
    ),
});

export const failures = histories("failures", Shop, {
  count: 4,
  setting: oneOf(1230, 7300),
  phases: () =>
    twice([
      start(anyone, { query: failing(oneOf(0, 40, 300)) }),
      moment,
      [
        0,
        2,
        { read: [1, { on: anyone, product: 0, pace: overlapping, query: sometimes(0.3, failing(40)) }] },
      ],
      settle,
      start(anyone),
    ]),
});

const shortWait = weighted([1, oneOf(0, 1)], [3, magnitude(30, 700)]);
/** Callers with limits of their own wait for a holder whose limit is soon over too. */
export const deadlines = histories("deadlines", Shop, {
  count: 4,
  ...limits,
  setting: 7300,
  phases: () => [
    start(0, { ...taking(1100), waitMs: oneOf(50, 400) }),
    moment,
    [
      3,
      5,
      { read: [2, { on: between(0, 1), product: 0, pace: overlapping, waitMs: shortWait }], wait: [1, 60] },
    ],
    perhaps(start(1, { waitMs: 2000 })),
  ],
});

/** One waiter polls for seconds on end. Another is frozen for most of a minute, which must not end its wait. */
export const longWaits = histories("long waits", Shop, {
  count: 1,
  ...limits,
  setting: 60_000,
  phases: () => [
    start(0, taking(59_000)),
    moment,
    start(1, { waitMs: 10_477 }),
    start(2),
    moment,
    act("hold", 2),
    wait(58_000),
    act("release", 2),
  ],
});

export const mixed = histories("mixed", Shop, {
  count: 3,
  ...limits,
  setting: shortLock,
  phases: (lockMs) => {
    const query = sometimes(
      0.6,
      weighted([2, slow(magnitude(10, 2 * lockMs))], [1, failing(magnitude(1, lockMs))]),
    );
    const read = { on: anyone, product: someProduct, pace: overlapping, query, waitMs: magnitude(20, 3000) };
    return [
      [10, 16, { read: [5, read], wait: [3, magnitude(1, lockMs)], evict: [2, 0], crash: [1, anyone] }],
    ];
  },
});
