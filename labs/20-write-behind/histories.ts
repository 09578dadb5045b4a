import { alone, between, crashing, failing, histories, HOUR_MS, IN_FLIGHT_MS, inRounds } from "cachelab/spec";
import { magnitude, overlapping, racing, Scene, slow, someProduct, sometimes } from "cachelab/spec";
import {
  stalling,
  unanswered,
  weighted,
  type Call,
  type Manner,
  type Workload,
  type Phase,
} from "cachelab/spec";
import type * as Answer from "./starter";

/** Views by product. */
export type Counts = Map<number, number>;

export const RECOVERY_MS = 10_000;
const VIEWS_AT_ONCE = 10;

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

type Part = Phase<Site>;

const [on, slowMs] = [between(0, 2), magnitude(0, 40_000)];
const longMs = weighted([1, magnitude(1, 60_000)], [1, magnitude(10_000, 720 * HOUR_MS)]);
const view = { on, product: someProduct };
const down = { fail: true, times: 1e6 };
const error = weighted([2, failing(slowMs)], [2, unanswered(slowMs)], [1, unanswered(0, 2)], [1, down]);
const query = sometimes(0.5, weighted([3, error], [1, slow(slowMs)]));
const pace = weighted([3, alone], [3, stalling(longMs)], [1, overlapping], [1, racing], [1, crashing()]);

const views = (manner: object = {}): Part => [1, 2, { view: [1, { ...view, ...manner }] }];
const flush = (manner: object = {}): Part => [1, 1, { flush: [1, { on, ...manner }] }];
const crowd = (...sizes: number[]): Part => [1, 1, { crowd: [1, sizes] }];
const lull: Part = [0, 2, { view: [1, view], leap: [1, longMs] }];
const month: Part = [1, 1, { leap: [1, 720 * HOUR_MS] }];
const settle: Part = [1, 1, { settle: [1] }];
const recovery: Part = [1, 1, { recover: [1, on] }];
const play = (id: string, count: number, parts: Part[], schedules: number = 1): Workload<Site> =>
  histories(id, Site, { count, schedules, movesPerCall: 60_000, phases: () => parts });

export const viewing = play("viewing", 2, [...inRounds(3, [views({ pace: racing })]), settle, flush()], 5);
const idling: Part = [0, 3, { view: [2, view], leap: [2, longMs], crash: [1, on], flush: [2, { on }] }];
export const quiet = play("quiet", 4, inRounds(4, [views(), idling, flush()]));
const twins = inRounds(2, [crowd(130, 1), month, flush()]);
export const crowds = play("crowds", 1, [crowd(1010, 1010), flush(), ...twins]);

/** Views in the middle of a flush, and a flush in the middle of views. */
const held = { pace: stalling(magnitude(5, 900), 4), query: sometimes(0.3, slow(magnitude(1, 900))) };
const inFlush = [views(), flush({ ...held, on: 3 }), views(), settle, flush()];
const inView = [views({ pace: stalling(50, 2) }), flush({ on: 3 }), settle, flush()];
export const during = play("during", 2, [...inFlush, ...inView], 8);

const failed = [views(), flush({ query: error }), lull, flush({ query }), lull, recovery];
export const failures = play("failures", 8, inRounds(2, failed));
const streak = inRounds(12, [views(), flush({ on: 0, query: down })]);
const halfSent = flush({ query: { loseReply: true, skip: 1 } });
export const outage = play("outage", 1, [crowd(110, 110), halfSent, ...streak, month, recovery]);

const crashed = [views(), flush({ pace: crashing() })];
export const crashes = play("crashes", 2, [...inRounds(2, crashed), lull, recovery], 10);

/** A flush wakes after others have sent its batch, and perhaps left one of their own. */
const stalled = flush({ on: 3, pace: stalling(HOUR_MS, 4), query: sometimes(0.2, error) });
const meanwhile: Part[] = [[1, 1, { wait: [1, RECOVERY_MS] }], views(), flush(), views(), flush({ query })];
export const stalls = play("stalls", 10, inRounds(2, [views(), stalled, ...meanwhile, recovery]));
export const races = play("races", 2, [...inRounds(3, [views(), flush({ pace: racing })]), recovery], 5);
const soup: Part = [6, 12, { flush: [4, { on, pace, query }], view: [4, view], wait: [1, slowMs] }];
export const mixed = play("mixed", 5, inRounds(2, [soup, recovery]));

const lost: Part[] = [views(), flush({ on: 0 }), lull, [1, 1, { loseData: [1] }], views(), flush({ on: 0 })];
const lostMidway: Part[] = [views(), flush({ pace, query }), [1, 1, { loseData: [1] }], views(), recovery];
export const losses = play("losses", 5, [...lost, ...lostMidway]);
