import { actionsOf, afterTheQuery, anyManner, anyPoint, between, callPhases, fields } from "cachelab/spec";
import { histories, HoldingScene, IN_FLIGHT_MS, inRounds, lastRead, magnitude, oneOf } from "cachelab/spec";
import { overlapping, racing, slow, someChanges, someOf, someProduct, sometimes } from "cachelab/spec";
import { weighted } from "cachelab/spec";
import type { Phase } from "cachelab/spec";
import type * as Answer from "./starter";

export const CRASH_MS = 10_000;
export const SLOW_QUERY_MS = 300;

export class Shop extends HoldingScene<typeof Answer> {
  /** The row has had earlier versions. As text, the tenth sorts before the ninth. */
  beginAtVersion(version: number): void {
    while (this.world.db.row(this.ids[0])!.version < version) this.change(0);
  }

  /** Everyone is frozen until the longest-lived key has this long left. Below 0, all keys have gone. */
  async ageKeys(leftMs: number): Promise<void> {
    const running = [...this.called].filter((on) => !this.held.has(on));
    for (const on of running) this.hold(on);
    const { redis } = this.world;
    const ttls = await Promise.all((await redis.keys("*")).map((key) => redis.pttl(key)));
    await this.wait(Math.max(0, ...ttls) - leftMs);
    for (const on of running) this.release(on);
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
const { anyone, moment, perhaps, read, settle, started, update, wait } = callPhases;
const act = actionsOf<Shop>();
const outlive = act("ageKeys", -1000);
const earlier: Phase<Shop>[] = [perhaps(act("beginAtVersion", oneOf(8, 9))), perhaps(update(2))];

const load = read(anyone, { query: sometimes(0.5, slow(oneOf(SLOW_QUERY_MS, 120))) });
const loadAndHit: Phase<Shop>[] = [
  load,
  settle,
  read(anyone, { product: someProduct }),
  wait(oneOf(59_800, 59_800, 100)),
  read(anyone),
  settle,
  someOf(1, 1, act("ageKeys", oneOf(30_000, 30_000, 3, 2, -1000)), update(2)),
  settle,
];
/** A load and later reads, again after an update and again when the keys are old. */
export const loads = histories("loads", Shop, {
  count: 10,
  phases: () => inRounds(3, loadAndHit),
});

/** The keys go in the middle of a read. */
export const expiries = histories("expiries", Shop, {
  count: 4,
  phases: () => [
    read(0),
    settle,
    read(0, started),
    act("holdAt", { on: 0, pastQuery: false, steps: weighted([2, 1], [1, between(2, 3)]) }),
    outlive,
  ],
});

export const races = histories("races", Shop, {
  count: 3,
  schedules: 16,
  phases: () => [
    perhaps(read(2)),
    read(0, { pace: racing }),
    update(weighted([3, 1], [1, 0]), { pace: racing }),
    ...lastRead,
  ],
});

const anyCall = { ...anyManner(magnitude(1, 600), 4), product: someProduct };
export const mixed = histories("mixed", Shop, {
  count: 10,
  ...limits,
  phases: () => [
    [8, 16, { read: [4, anyCall], update: [3, { ...anyCall, changes: someChanges }], settle: [2] }],
    ...lastRead,
  ],
});

export const stalledReaders = histories("stalled readers", Shop, {
  count: 26,
  phases: () => [
    ...earlier,
    read(0, started),
    act("holdAt", weighted([2, afterTheQuery(0, 2)], [1, anyPoint(0)])),
    perhaps(outlive),
    update(1),
    someOf(0, 2, outlive, read(2), update(1)),
    ...lastRead,
    settle,
    read(2),
  ],
});

/** Two reads begin in one millisecond. One loads before an update, and goes on while the other is partway. */
export const twoReaders = histories("two readers", Shop, {
  count: 20,
  phases: () => [
    read(1, started),
    read(0, started),
    act("holdAt", { on: 1, pastQuery: false, steps: between(0, 1) }),
    act("holdAt", afterTheQuery(0, 1)),
    update(2),
    perhaps(outlive),
    act("holdAt", weighted([2, afterTheQuery(1, 0)], [1, anyPoint(1)])),
    act("release", 0),
    moment,
    read(2),
    ...lastRead,
  ],
});

const late = weighted<object>(
  [3, fields({ pace: overlapping, query: fields({ replyDelayMs: 100 }) })],
  [1, fields({ pace: overlapping, command: fields({ replyDelayMs: 100, skip: between(0, 2) }) })],
).map((manner) => ({ ...manner, on: 0, product: 0 }));
/** A read is slow while the row changes, and its instance reads again: the same product or another. */
export const slowReads = histories("slow reads", Shop, {
  count: 20,
  phases: () => [
    [0, 1, { read: [1, { on: 2, product: oneOf(1, 0) }] }],
    act("read", late),
    moment,
    update(between(0, 1)),
    read(0, { ...started, product: someProduct, query: fields({ replyDelayMs: oneOf(200, 0) }) }),
    wait(130),
    read(2),
    ...lastRead,
  ],
});

/** A writer stalls at some step, while a reader goes on and another writer may. */
export const stalledWriters = histories("stalled writers", Shop, {
  count: 30,
  ...limits,
  phases: () => [
    ...earlier,
    perhaps(read(2)),
    perhaps(read(0, { ...started, query: { replyDelayMs: 40 } })),
    wait(10),
    update(1, started),
    act(
      "holdAt",
      weighted([1, afterTheQuery(1, 1)], [1, fields({ on: 1, pastQuery: false, steps: oneOf(1, 1, 2, 3) })]),
    ),
    someOf(1, 3, read(2), update(2), outlive),
    wait(50),
    ...lastRead,
  ],
});

/** An update alone, to time it, and then beside a reader that is frozen or slow. */
export const busyReaders = histories("busy readers", Shop, {
  count: 10,
  ...limits,
  phases: () => [
    update(2),
    settle,
    outlive,
    read(0, { ...started, query: sometimes(0.4, fields({ replyDelayMs: 1000, only: "getProduct" })) }),
    [1, 1, { holdAt: [2, anyPoint(0)], wait: [1, IN_FLIGHT_MS] }],
    update(weighted([2, 1], [1, 0])),
  ],
});

const crashAndGoOn: Phase<Shop>[] = [
  read(0, started),
  act("crashAt", anyPoint(0)),
  act("keepReading", oneOf(CRASH_MS, 1400, 3100)),
  read(2),
  settle,
  read(1),
];
export const crashes = histories("crashes", Shop, {
  count: 9,
  ...limits,
  phases: () => [...crashAndGoOn, settle, update(2), settle, ...crashAndGoOn],
});
