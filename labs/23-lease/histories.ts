import { afterSteps, afterTheQuery, anyManner, anyPoint, between, callPhases } from "cachelab/spec";
import { everyPoint, histories, HoldingScene, IN_FLIGHT_MS, lastRead, magnitude, oneOf } from "cachelab/spec";
import { racing, repeated, scriptFor, slow, someChanges, someOf, someProduct } from "cachelab/spec";
import { sometimes, weighted, type Phases } from "cachelab/spec";
import type * as Answer from "./starter";

export const CRASH_MS = 10_000;
export const SLOW_QUERY_MS = 300;

export class Shop extends HoldingScene<typeof Answer> {
  /** The row has had earlier versions. As text, the tenth sorts before the ninth. */
  beginAtVersion(version: number): void {
    while (this.world.db.row(this.ids[0])!.version < version) this.change(0);
  }

  /** Everyone is frozen until the longest-lived key has this long left. Below 0, all keys have gone. */
  ageKeys(leftMs: number): Promise<void> {
    const { redis } = this.world;
    return this.whileAllAreHeld(async () => {
      const ttls = await Promise.all((await redis.keys("*")).map((key) => redis.pttl(key)));
      await this.wait(Math.max(0, ...ttls) - leftMs);
    });
  }

  /** Reads come this far apart for 10 s. */
  async keepReading(gapMs: number): Promise<void> {
    const until = this.world.now + CRASH_MS;
    while (this.world.now + gapMs < until) {
      await this.wait(gapMs);
      await this.read({ on: 1, product: 0, pace: { kind: "overlapping" } });
    }
    await this.world.sleepUntil(until + 2 * IN_FLIGHT_MS);
  }
}

const limits = { movesPerCall: 100_000, movesPerRun: 400_000 };
const { answeredIn, anyone, crashAt, holdAt, moment, perhaps, read, release, settle } = callPhases;
const { startRead, startUpdate, update, wait } = callPhases;
const { ageKeys, beginAtVersion, keepReading } = scriptFor<Shop>();
const outlive = ageKeys(-1000);
const earlier = [perhaps(beginAtVersion(oneOf(8, 9))), perhaps(update(2))];

/** A load and later reads, again after an update and again when the keys are old. */
export const loads = histories("loads", Shop, {
  count: 10,
  phases: repeated(
    3,
    [read(anyone, { query: sometimes(0.5, slow(oneOf(SLOW_QUERY_MS, 120))) }), settle],
    [perhaps(update(anyone, { product: between(1, 3) })), read(anyone, { product: someProduct })],
    [wait(oneOf(59_800, 59_800, 100)), read(anyone), settle],
    [someOf(1, 1, ageKeys(oneOf(30_000, 30_000, 3, 2, -1000)), update(2)), settle],
  ),
});

const inARace = { pace: racing };
export const races = histories("races", Shop, {
  count: 3,
  schedules: 16,
  phases: [perhaps(read(2)), read(0, inARace), update(weighted([3, 1], [1, 0]), inARace), lastRead],
});

const anyCall = { ...anyManner(magnitude(1, 600), 4), product: someProduct };
export const mixed = histories("mixed", Shop, {
  count: 10,
  ...limits,
  phases: [
    [8, 16, { read: [4, anyCall], update: [3, { ...anyCall, changes: someChanges }], settle: [2] }],
    lastRead,
  ],
});

/** A miss stalls at some step while the row changes and keys expire. Then keys go in the middle of a hit. */
export const stalledReaders = histories("stalled readers", Shop, {
  count: 26,
  phases: [
    [
      earlier,
      startRead(0),
      holdAt(weighted([1, afterTheQuery(0)], [1, afterTheQuery(0, 1)], [2, anyPoint(0)])),
    ],
    [perhaps(outlive), update(1), someOf(0, 2, outlive, read(2), update(1)), lastRead, settle],
    [startRead(2), holdAt(oneOf(afterSteps(2, 1), afterSteps(2, 2))), outlive],
  ],
});

/** Two reads begin in one millisecond. One loads before an update, and goes on while the other is partway. */
export const twoReaders = histories("two readers", Shop, {
  count: 20,
  phases: [
    [startRead(1), startRead(0), holdAt(oneOf(afterSteps(1, 0), afterSteps(1, 1)))],
    [holdAt(weighted([2, afterTheQuery(0)], [1, afterTheQuery(0, 1)])), update(2), perhaps(outlive)],
    [holdAt(weighted([2, afterTheQuery(1)], [1, anyPoint(1)])), release(0), moment, read(2), lastRead],
  ],
});

const rival = (on: number): Phases<Shop> => [startRead(on, answeredIn(200)), wait(10)];
const overtaken = (late: object, meanwhile: Phases<Shop>): Phases<Shop> => [
  [startRead(0, late), moment, update(weighted([3, 1], [1, 0])), meanwhile],
  [startRead(0, { product: someProduct, ...answeredIn(oneOf(200, 200, 0)) }), wait(130), read(2)],
  [lastRead, settle, outlive],
];
/** A reply is slow while the row changes, and its instance reads again. Either read may find another one loading. */
export const slowReads = histories("slow reads", Shop, {
  count: 4,
  phases: [
    repeated(2, overtaken(answeredIn(100), [])),
    [[], rival(3)].map((before) =>
      [[], rival(4)].map((after) => [before, overtaken(answeredIn(100), after)]),
    ),
    [0, 1, 2].map((skip) => [perhaps(read(2)), overtaken({ command: { replyDelayMs: 100, skip } }, [])]),
  ],
});

/** A writer stalls at some step, while a reader goes on and another writer may. */
export const stalledWriters = histories("stalled writers", Shop, {
  count: 30,
  ...limits,
  phases: [
    [earlier, perhaps(read(2)), perhaps(startRead(0, answeredIn(40))), wait(10), startUpdate(1)],
    holdAt(
      oneOf(afterTheQuery(1), afterTheQuery(1, 1), ...[1, 1, 2, 3].map((steps) => afterSteps(1, steps))),
    ),
    [someOf(1, 3, read(2), update(2), outlive), wait(50), lastRead],
  ],
});

/** An update alone, to time it, and then beside a reader that is frozen at each step, or slow on its instance. */
export const busyReaders = histories("busy readers", Shop, {
  count: 1,
  ...limits,
  phases: [
    update(2),
    everyPoint(0).map((point) => [settle, outlive, startRead(0), holdAt(point), update(1)]),
    [settle, outlive, startRead(0, { query: { replyDelayMs: 1000, only: "getProduct" } }), moment, update(0)],
  ],
});

/** A reader crashes at some step, and others read during the next 10 s and just after. */
export const crashes = histories("crashes", Shop, {
  count: 9,
  ...limits,
  phases: repeated(
    2,
    [startRead(0), crashAt(anyPoint(0)), keepReading(oneOf(CRASH_MS, 1400, 3100))],
    [read(2), settle, read(1), settle, update(2), settle],
  ),
});
