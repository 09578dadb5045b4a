import { afterSteps, afterTheQuery, ageingPhases, anyManner, between, callPhases } from "cachelab/spec";
import { contracts, everyPoint, failing, histories, HoldingScene, isRow, magnitude } from "cachelab/spec";
import { oneOf, productKey, racing, readingPhase, repeated, scriptFor, slow, someOf } from "cachelab/spec";
import { someProduct, sometimes, weighted, type Manner, type Phases, type Point } from "cachelab/spec";
import type * as Answer from "./starter";

const LONGEST_WAIT_MS = 120_000;
// Enough for a minute of two commands every 50 ms.
const MOST_POLLS = 2400;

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

  /** Time passes while an instance waits, and it ends up frozen. One that polls fast is frozen sooner, to save steps. */
  async holdAfter({ on, ms }: { on: number; ms: number }): Promise<void> {
    const steps = (): number => this.world.steps(this.instance(on)).length;
    const [until, mostSteps] = [this.world.now + ms, steps() + MOST_POLLS];
    while (this.world.now + 1000 <= until && steps() < mostSteps) await this.wait(1000);
    this.hold(on);
    await this.world.sleepUntil(until);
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
const limits = { movesPerCall: 30_000, movesPerRun: 100_000, moves: 6000 };
const { anyone, crashAt, evict, hold, holdAt, moment, read, release, releaseBehind } = callPhases;
const { perhaps, settle, startRead, taking, wait } = callPhases;
const { change, crash, evict: evictOther, holdAfter } = scriptFor<Shop>();
const afresh = [settle, evict];

/** Entries age, expire in the middle of a read, and fall behind the database. */
export const reading = histories("reading", Shop, {
  count: 4,
  setting: 7300,
  phases: [
    ageingPhases({ on: anyone }),
    [afresh, change(0), read(0), settle, change(0), wait(601_000), read(0)],
    readingPhase({ ...anyManner(magnitude(1, 400)), product: someProduct }),
  ],
});

const inARace = { pace: racing };
export const races = histories("races", Shop, {
  count: 2,
  schedules: 8,
  setting: 1230,
  phases: [read(0, inARace), read(1, inARace), perhaps(read(0, inARace))],
});

/** A caller stops at each step in turn while another rebuilds. So does one that has waited. */
export const overtaken = histories("overtaken", Shop, {
  count: 1,
  setting: 1230,
  phases: [
    everyPoint(0).map((point) => [startRead(0), holdAt(point), read(1), afresh]),
    [2, 3, 4, 5, 6].map((steps) => [
      [startRead(1, taking(50)), moment, hold(1), startRead(0), holdAt(afterSteps(0, steps))],
      [release(1), wait(60), afresh],
    ]),
  ],
});

/** Callers arrive just before a rebuild has taken `lockMs`. */
export const slowRebuilds = histories("slow rebuilds", Shop, {
  count: 5,
  ...limits,
  setting: weighted([1, oneOf(60_000, 2930)], [1, magnitude(300, 60_000)]),
  phases: (lockMs) => [
    [startRead(0, taking(lockMs - 30)), wait(Math.max(lockMs - 400, 10))],
    [repeated(3, startRead(anyone), wait(between(1, 150))), startRead(1)],
  ],
});

/** After a short and a long wait, the fill comes just when a waiter has looked. Then one waits out two holders. */
export const longWaits = histories("long waits", Shop, {
  count: 1,
  ...limits,
  setting: 60_000,
  phases: [
    [between(100, 400), between(10_800, 11_000)].map((ms) => [
      [startRead(0, taking(50)), moment, hold(0), startRead(1), startRead(2, { waitMs: 10_477 })],
      [wait(ms), releaseBehind({ on: 0, poller: 1 }), afresh],
    ]),
    [startRead(0, taking(59_000, true)), moment, startRead(2), holdAfter({ on: 2, ms: 58_500 }), wait(620)],
    [startRead(1, taking(59_000)), moment, release(2), holdAfter({ on: 2, ms: 58_500 }), release(2)],
  ],
});

/** A holder crashes, and two heirs come long or just before its lock ends. */
export const crashes = histories("crashes", Shop, {
  count: 4,
  ...limits,
  setting: oneOf(330, 1070, 20_100),
  phases: (lockMs) =>
    (lockMs < 1000 ? everyPoint(0) : [afterTheQuery(0)]).map((point) => [
      [evict, startRead(0), crashAt(point), wait(oneOf(Math.max(lockMs - 1500, 0), lockMs - 20))],
      [startRead(1, taking(120)), startRead(2, taking(120)), settle],
    ]),
});

/** The first query outlives the lock. It ends while a successor loads, and then a third caller comes. */
export const slowHolders = histories("slow holders", Shop, {
  count: 1,
  ...limits,
  setting: 520,
  phases: (lockMs) =>
    [0, 1].flatMap((on) => {
      const [successor, expiry] = [startRead(on, taking(lockMs - 40)), wait(lockMs + 30)];
      return [true, false].flatMap((fails) =>
        [
          [successor, expiry],
          [expiry, successor],
        ].map((beginning) => [
          [startRead(0, taking(lockMs + 250, fails)), beginning],
          [wait(250), evict, startRead(2), afresh],
        ]),
      );
    }),
});

const paths: [beginning: Phases<Shop>, points: Point[]][] = [
  [[startRead(0)], everyPoint(0).slice(1)],
  [[startRead(0, taking(0, true))], everyPoint(0).slice(3)],
  // It has the lock only after a wait.
  [[startRead(2, taking(30, true)), moment, startRead(0)], everyPoint(0).slice(3)],
  // It finds the row under its lock.
  [[startRead(0), holdAt(afterSteps(0, 1)), read(2)], [3, 4, 5].map((steps) => afterSteps(0, steps))],
  // Two calls share a connection, so one's EXEC or UNWATCH ends the other's WATCH.
  [[startRead(0, { product: 1 }), startRead(0)], [6, 7].map((steps) => afterTheQuery(0, steps))],
];
/** The same with a holder that is frozen past its lock, at each step of each path through the code. */
export const stalledHolders = histories("stalled holders", Shop, {
  count: 1,
  setting: 330,
  phases: (lockMs) =>
    paths.flatMap(([beginning, points]) =>
      points.map((point) => [
        [evictOther(1), beginning, holdAt(point), wait(lockMs + 30), evict],
        [startRead(1, taking(100)), moment, release(0), moment, evict, startRead(2), afresh],
      ]),
    ),
});

/** Queries fail, with and without waiters, and a newcomer follows. */
export const failures = histories("failures", Shop, {
  count: 4,
  ...limits,
  setting: oneOf(1230, 7300),
  phases: repeated(
    3,
    [startRead(between(0, 1), taking(oneOf(0, 40, 280), true)), moment],
    someOf(0, 2, startRead(between(0, 1), { query: sometimes(0.4, failing(40)) })),
    [wait(oneOf(300, 30)), read(anyone), afresh],
  ),
});

const waitMs = weighted([1, oneOf(0, 1)], [4, magnitude(30, 1000)], [2, between(600, 1000)]);
/** Callers with limits of their own wait for a holder whose limit is soon over too, or for its successor. */
export const deadlines = histories("deadlines", Shop, {
  count: 6,
  ...limits,
  setting: 7300,
  phases: [
    [startRead(0, { ...taking(oneOf(1100, 500), oneOf(false, true)), waitMs: oneOf(50, 400) }), moment],
    repeated(4, startRead(anyone, { ...taking(700), waitMs }), perhaps(wait(60))),
    perhaps(startRead(1, { waitMs: 2000 })),
  ],
});

export const mixed = histories("mixed", Shop, {
  count: 3,
  ...limits,
  setting: oneOf(330, 520, 1070),
  phases: (lockMs) => {
    const mishap = weighted([2, slow(magnitude(10, 2 * lockMs))], [1, failing(magnitude(1, lockMs))]);
    const how = { product: someProduct, query: sometimes(0.6, mishap), waitMs: magnitude(20, 3000) };
    return repeated(
      7,
      startRead(anyone, how),
      someOf(0, 2, wait(magnitude(1, lockMs)), evict, crash(anyone)),
    );
  },
});
