import { alone, between, crashing, failing, histories, HOUR_MS, IN_FLIGHT_MS } from "cachelab/spec";
import { magnitude, overlapping, racing, repeated, Scene, scriptFor, slow, someOf } from "cachelab/spec";
import { someProduct, sometimes, stalling, unanswered, weighted } from "cachelab/spec";
import type { Call, Manner, Mishap, Phases, Workload } from "cachelab/spec";
import type * as Answer from "./starter";

/** Views by product. */
export type Counts = Map<number, number>;

export const RECOVERY_MS = 10_000;
const VIEWS_AT_ONCE = 10;
const MOST_PRODUCTS = 1010;

export class Site extends Scene<typeof Answer> {
  /** Each has the database's counts at the time. */
  readonly flushes: { call: Call; before: Counts; after: Counts }[] = [];
  readonly losses: { moment: number; kept: Counts }[] = [];
  private readonly id = this.world.random.int(100, 899);

  view({ product, ...manner }: Manner & { product: number }): Promise<void> {
    return this.perform(manner, (a) => a.recordView(this.id + [0, 1, 9 * this.id, 2 ** 32][product]));
  }

  async crowd([views, products]: number[]): Promise<void> {
    for (let left = views - 1; left >= 0; left--) {
      const pace = { kind: left % VIEWS_AT_ONCE ? "overlapping" : "alone" } as const;
      await this.perform({ on: 0, pace }, (a) => a.recordView(this.id + (left % products)));
    }
  }

  /** Code that has split a crowd over several writes gets another, and one of those writes goes wrong. */
  async splitCrowd(query: Mishap): Promise<void> {
    if (this.world.db.writes <= this.flushes.length) return;
    await this.crowd([MOST_PRODUCTS, MOST_PRODUCTS]);
    await this.flush({ on: 0, query });
    await this.crowd([1, 1]);
    await this.recover(0);
  }

  async flush(manner: Manner): Promise<void> {
    await this.perform(manner, (a) => {
      const flush = { before: this.counts(), call: a.flush(), after: new Map() };
      void Promise.allSettled([flush.call]).then(() => (flush.after = this.counts()));
      this.flushes.push(flush);
      return flush.call;
    });
    if ((manner.pace?.kind ?? "alone") === "alone") await this.wait(IN_FLIGHT_MS + 1);
  }

  async recover(on: number): Promise<void> {
    await this.settle();
    await this.wait(RECOVERY_MS);
    for (const each of [on, on, 0]) await this.flush({ on: each });
  }

  override loseData(): void {
    super.loseData();
    this.losses.push({ moment: this.world.moment, kept: this.counts() });
  }

  private counts(): Counts {
    return new Map(this.world.db.sqlite.prepare<[], [number, number]>("SELECT * FROM views").raw().all());
  }
}

const { crash, crowd, flush, leap, loseData, recover, settle, splitCrowd, view, wait } = scriptFor<Site>();
const [on, slowMs, MONTH_MS] = [between(0, 2), magnitude(0, 40_000), 720 * HOUR_MS];
const longMs = weighted([1, magnitude(1, 60_000)], [1, magnitude(10_000, MONTH_MS)]);
const down = { fail: true, times: 1e6 };
const error = weighted([2, failing(slowMs)], [2, unanswered(slowMs)], [1, unanswered(0, 2)], [1, down]);
const query = sometimes(0.5, weighted([3, error], [1, slow(slowMs)]));
const pace = weighted([3, alone], [3, stalling(longMs)], [1, overlapping], [1, racing], [1, crashing()]);
const anyView = { on, product: someProduct };
const [views, calmFlush, recovery] = [view(anyView, 1, 2), flush({ on }), recover(on)];
const lull = someOf(0, 2, views, leap(longMs));

const play = (id: string, count: number, schedules: number, ...phases: Phases<Site>): Workload<Site> =>
  histories(id, Site, { count, schedules, movesPerCall: 60_000, phases });

/** Views on several instances at once. */
export const viewing = play("viewing", 2, 5, view({ ...anyView, pace: racing }, 3, 6), settle(), calmFlush);

/** Views wait for long, and outlive their instances. */
const idling = someOf(0, 3, views, leap(longMs), crash(on), calmFlush);
export const quiet = play("quiet", 4, 1, repeated(4, views, idling, calmFlush));

/** The most products that the README names, and then two large batches that are alike. */
const largest = [crowd([MOST_PRODUCTS, MOST_PRODUCTS]), calmFlush, splitCrowd({ loseReply: true, skip: 1 })];
export const crowds = play("crowds", 1, 1, largest, repeated(2, crowd([130, 1]), leap(MONTH_MS), calmFlush));

/** Views in the middle of a flush, and a flush in the middle of views. */
const held = { pace: stalling(magnitude(5, 900), 4), query: sometimes(0.3, slow(magnitude(1, 900))) };
const inFlush = [views, flush({ ...held, on: 3 }), views, settle(), calmFlush];
const inView = [view({ ...anyView, pace: stalling(50, 2) }, 1, 2), flush({ on: 3 }), settle(), calmFlush];
export const during = play("during", 2, 8, inFlush, inView);

/** A write fails or goes unanswered, and perhaps the next one too. */
const failed = [views, flush({ on, query: error }), lull, flush({ on, query }), lull, recovery];
export const failures = play("failures", 8, 1, repeated(2, failed));

/** The database is down for many flushes, and then none comes for a month. */
const streak = [repeated(12, views, flush({ on: 0, query: down })), flush({ on: 0, query: down }, 100)];
export const outage = play("outage", 1, 1, streak, leap(MONTH_MS), recovery);

/** A crash at every point of a flush, and of the one that takes over. */
export const crashes = play(
  "crashes",
  2,
  10,
  repeated(2, views, flush({ on, pace: crashing() })),
  lull,
  recovery,
);

/** A flush stalls at each point. Others send its batch, and leave one of their own or only new views. */
const sameView = view({ on, product: 0 }, 1, 2);
const stalled = flush({ on: 3, pace: stalling(MONTH_MS, 4), query: sometimes(0.2, error) });
const overtaken = [sameView, stalled, calmFlush, wait(RECOVERY_MS), sameView, calmFlush, sameView];
const leftBehind = [overtaken, flush({ on, query: down }), recovery];
export const stalls = play("stalls", 2, 12, leftBehind, overtaken, recovery);

/** Flushes at once, with their steps in any order. */
export const races = play("races", 2, 5, repeated(3, views, flush({ on, pace: racing })), recovery);

/** Every trouble but a loss of data, in any order. */
const soup = someOf(6, 12, flush({ on, pace, query }), views, wait(slowMs));
export const mixed = play("mixed", 5, 1, repeated(2, soup, recovery));

/** Redis loses its data under a flush that has stalled at each point, and a new batch is left for it to find. */
const emptied = [sameView, stalled, loseData(), sameView, flush({ on, query: down })];
export const stalledLosses = play("stalled-losses", 1, 6, emptied, recovery);

/** Redis loses its data between flushes, and then perhaps during one. */
const lost = [views, flush({ on: 0 }), lull, loseData(), views, flush({ on: 0 })];
export const losses = play(
  "losses",
  5,
  1,
  lost,
  views,
  flush({ on, pace, query }),
  loseData(),
  views,
  recovery,
);
