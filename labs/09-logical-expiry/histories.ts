import { alone, between, callPhases, everyPoint, failing, fields, histories } from "cachelab/spec";
import { HoldingScene, HOUR_MS, magnitude, oneOf, overlapping, racing, repeated } from "cachelab/spec";
import { scriptFor, slow, someOf, someProduct, sometimes, weighted, type Manner } from "cachelab/spec";
import type * as Answer from "./starter";

type Options = Answer.ExpiryOptions;

export class Shop extends HoldingScene<typeof Answer, Options> {
  private rowsChange: boolean = true;

  /** A row that has been loaded changes before the next read, so what a read gives tells which load it came from. */
  override read(call: Manner & { product: number }): Promise<void> {
    const id = this.ids[call.product];
    const { began, row } = this.rows.of(id).at(-1)!;
    if (this.rowsChange && this.loadsOf(id).some(({ ran, result }) => result && ran > began))
      this.world.db.direct.updateProduct(id, { price: row!.price + 1 });
    return super.read(call);
  }

  /** From now on a refresh finds the row as it was. */
  stopChanges(): void {
    this.rowsChange = false;
  }

  /** Waits until the row that was last loaded is this much older than a limit. */
  ageTo({ limit, byMs }: { limit: "freshMs" | "keepMs"; byMs: number }): Promise<void> {
    const load = this.loadsOf(this.ids[0]).findLast(({ endedAt, error }) => endedAt && !error);
    return this.world.sleepUntil((load?.endedAt ?? 0) + this.setting[limit] + byMs);
  }
}

const drawn = fields({
  lockMs: magnitude(300, 60_000),
  beyondLock: magnitude(200, HOUR_MS),
  beyondFresh: magnitude(1500, 47 * HOUR_MS),
}).map(({ lockMs, beyondLock, beyondFresh }) => ({
  lockMs,
  freshMs: lockMs + beyondLock,
  keepMs: 7 * lockMs + beyondLock + beyondFresh,
}));
export const usual: Options = { lockMs: 1370, freshMs: 5430, keepMs: 30_650 };
const largest: Options = { lockMs: 60_000, freshMs: 25 * HOUR_MS, keepMs: 48 * HOUR_MS };
const tight: Options = { lockMs: 640, freshMs: 900, keepMs: 1330 };
// A cold read may poll for as long as a lock lasts.
const anyOptions = { setting: weighted([1, usual], [1, largest], [3, drawn]), movesPerCall: 80_000 };

const { anyone, crashAt, holdAt, moment, perhaps, read, settle, startRead, taking, wait } = callPhases;
const { ageTo, crash, stopChanges } = scriptFor<Shop>();
const nearlyStale = ageTo({ limit: "freshMs", byMs: -90 });
const stale = [settle, ageTo({ limit: "freshMs", byMs: 55 })];
const staleAtEitherEnd = ageTo(oneOf({ limit: "freshMs", byMs: 55 }, { limit: "keepMs", byMs: -160 }));
const probe = [read(anyone), wait(120)];
const slowly = (mostMs: number): { query: unknown } => ({
  query: sometimes(0.6, slow(magnitude(100, mostMs))),
});
const anyRead = { product: someProduct, pace: weighted([1, alone], [1, overlapping]) };

/** Cold reads fail, overlap and are slow. Then the row is read for as long as it is fresh. */
export const firstReads = histories("first reads", Shop, {
  count: 8,
  ...anyOptions,
  phases: ({ freshMs }) => [
    perhaps(read(0, { query: failing(oneOf(0, 100)) })),
    someOf(2, 5, read(anyone, { ...anyRead, ...slowly(6000) })),
    [settle, read(anyone), wait(freshMs >> 2), read(anyone), nearlyStale, probe],
  ],
});

/** The row goes stale again and again, and is read just inside each limit. At last it no longer changes. */
export const refreshes = histories("refreshes", Shop, {
  count: 9,
  ...anyOptions,
  phases: ({ lockMs }) => [
    read(0, slowly(1000)),
    repeated(
      3,
      settle,
      perhaps(nearlyStale),
      read(anyone),
      staleAtEitherEnd,
      read(anyone, slowly(lockMs - 110)),
      wait(120),
    ),
    [stale, probe, perhaps(stopChanges()), read(anyone), stale, probe, nearlyStale, read(anyone)],
    [ageTo({ limit: "keepMs", byMs: -160 }), read(anyone, taking(100)), wait(120)],
  ],
});

/** A refresh takes nearly `lockMs`, while its product and another one are read. */
export const slowRefreshes = histories("slow refreshes", Shop, {
  count: 6,
  ...anyOptions,
  phases: ({ lockMs }) => [
    [read(0, { product: 2 }), read(0)],
    repeated(
      2,
      [stale, startRead(anyone, taking(lockMs - 60)), moment, read(anyone, { product: 2 })],
      [someOf(1, 2, read(anyone)), wait(lockMs - 110), probe],
    ),
  ],
});

export const races = histories("races", Shop, {
  count: 1,
  schedules: 8,
  ...anyOptions,
  phases: [read(2), stale, read(0, { pace: racing }), read(1, { pace: racing }), wait(120)],
});

/** A reader stops at each step while another refreshes. Then all find the row stale at once, and each alone. */
export const turns = histories("turns", Shop, {
  count: 2,
  ...anyOptions,
  phases: [
    read(2),
    everyPoint(0).map((point) => [stale, startRead(0), holdAt(point), read(1), wait(30)]),
    [stale, [0, 1, 2].map((on) => startRead(on)), wait(120)],
    [0, 1, 2].map((on) => [stale, read(on), wait(120)]),
  ],
});

/** Refreshes fail many times in a row on one instance. Later they fail on any, and others read meanwhile. */
export const failures = histories("failures", Shop, {
  count: 6,
  ...anyOptions,
  setting: weighted([1, usual], [2, anyOptions.setting]),
  phases: ({ lockMs }) => [
    [read(0), stale, repeated(11, read(0, taking(0, true)), wait(lockMs + 60)), read(0), wait(120), stale],
    repeated(
      2,
      [read(anyone, taking(oneOf(0, 15), true)), wait(lockMs - 100)],
      [read(anyone, taking(0, true)), wait(oneOf(180, 180, lockMs + 60))],
    ),
    [probe, read(anyone)],
  ],
});

/** A refresher crashes at each step. Reads come just before and just after `lockMs`. */
export const crashes = histories("crashes", Shop, {
  count: 3,
  ...anyOptions,
  phases: ({ lockMs }) => [
    read(1),
    everyPoint(0).map((point) => [
      [stale, startRead(0), crashAt(point), wait(lockMs - 100), perhaps(read(1))],
      [wait(160), read(between(1, 2)), wait(120)],
    ]),
  ],
});

/** Reads come just after `keepMs`, or the row goes in the middle of one, whatever happened before. */
export const oldRows = histories("old rows", Shop, {
  count: 12,
  ...anyOptions,
  setting: weighted([1, tight], [3, anyOptions.setting]),
  phases: [
    read(0, { ...slowly(1000), command: sometimes(0.25, slow(2000, 2)) }),
    repeated(
      2,
      [settle, perhaps(staleAtEitherEnd), read(anyone, { query: sometimes(0.5, failing()) }), wait(60)],
      ageTo({ limit: "keepMs", byMs: weighted([2, 55], [1, between(-3, 0)]) }),
      read(anyone, { query: sometimes(0.3, failing()) }),
    ),
  ],
});

export const mixed = histories("mixed", Shop, {
  count: 4,
  ...anyOptions,
  setting: weighted([1, tight], [2, { lockMs: 450, freshMs: 1200, keepMs: 9000 }]),
  phases: ({ lockMs, freshMs }) => {
    const ms = magnitude(10, 2 * lockMs);
    const query = sometimes(0.5, weighted([1, slow(ms)], [1, failing(ms)], [1, failing(lockMs + 120)]));
    const pause = wait(oneOf(30, 120, lockMs + 60, freshMs + 60));
    return repeated(10, read(anyone, { ...anyRead, query }), someOf(0, 2, pause, settle, crash(anyone)));
  },
});
