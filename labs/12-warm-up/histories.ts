import { between, failing, histories, HOUR_MS, inRounds, magnitude, oneOf, partway } from "cachelab/spec";
import { productKey, Scene, slow, sometimes, stalling, weighted, alone, fields } from "cachelab/spec";
import type { Call, Manner, Phase, Workload, Product, Shape } from "cachelab/spec";
import type * as Answer from "./starter";

export type Options = Answer.WarmUpOptions;

/** A call, and the rows that its ids had when it began. */
export interface Job extends Options {
  call: Call;
  ids: number[];
  rows: Product[];
}

/** How long an entry has to live: in ms, or in ms beyond `aheadSeconds`. */
type Life = { ms: number; isBeyondAhead: boolean };

const PRODUCTS = 8;
// The list is in no order, and its third and last ids have no row.
const OFFSETS = [0, 9000, 2, 1, 2 ** 32, 5, 4, 3];
// Where comparing versions as text goes wrong.
const VERSIONS = [9, 99, 1];

export class Shop extends Scene<typeof Answer, Options> {
  readonly keys = this.world.watchKeys();
  readonly jobs: Job[] = [];
  private readonly firstId = this.world.random.int(100, 899);
  readonly ids = OFFSETS.map((offset) => this.firstId + offset);

  override async begin(): Promise<void> {
    for (const [place, id] of this.ids.entries())
      if (place !== 2 && place !== PRODUCTS - 1) this.world.anyProduct({ id, version: VERSIONS[place % 3] });
  }

  /** Warms the first `count` ids, once the call before has ended. */
  async warmUp({
    count,
    changes,
    ...manner
  }: Manner & { count: number; changes?: Partial<Options> }): Promise<void> {
    if (this.jobs.length > 0) await this.settle();
    const [ids, options] = [this.ids.slice(0, count), { ...this.setting, ...changes }];
    await this.perform(manner, (a) => {
      const call = a.warmUp(ids, options);
      this.jobs.push({ ...options, call, ids, rows: this.world.db.direct.getProducts(ids) });
      return call;
    });
  }

  /** A reader caches the row, and then the shop may change or delete it without a word to the cache. */
  async cache({
    product,
    ms,
    isBeyondAhead,
    after,
  }: Life & { product: number; after?: "update" | "delete" }): Promise<void> {
    const row = this.world.db.row(this.ids[product]);
    if (!row) return;
    const ttlMs = Math.max(ms + (isBeyondAhead ? this.setting.aheadSeconds * 1000 : 0), 1);
    await this.world.redis.set(productKey(row.id), JSON.stringify(row), "PX", ttlMs);
    if (after === "update") this.world.db.direct.updateProduct(row.id, { price: row.price + 1 });
    if (after === "delete") this.world.db.direct.deleteProduct(row.id);
  }

  /** The shop writes the row, and a reader caches it. */
  async write({ product, ...life }: Life & { product: number }): Promise<void> {
    if (this.world.db.row(this.ids[product])) this.world.db.direct.updateProduct(this.ids[product], {});
    await this.cache({ product, ...life });
  }

  async expire(product: number): Promise<void> {
    await this.world.redis.del(productKey(this.ids[product]));
  }
}

type Part = Phase<Shop>;

const [product, slowMs] = [between(0, PRODUCTS - 1), magnitude(1, 40_000)];
const setting = {
  batchSize: weighted([3, between(1, 4)], [1, magnitude(5, 1000)]),
  gapMs: magnitude(0, 120_000),
  ttlSeconds: weighted([3, magnitude(600, 30 * 24 * 3600)], [1, between(5, 70)]),
  aheadSeconds: weighted([1, 0], [4, magnitude(1, 24 * 3600)]),
};
const after = oneOf(undefined, "update", "update", "delete");
const entry = weighted<Parameters<Shop["cache"]>[0]>(
  [3, fields({ product, after, ms: oneOf(-1100, 1200, 30_000, HOUR_MS), isBeyondAhead: true })],
  [1, fields({ product, after, ms: oneOf(400, 2, 5), isBeyondAhead: false })],
);

const entries: Part = [0, 6, { cache: [1, entry] }];
const warmUp = (how: object = {}): Part => [
  1,
  1,
  { warmUp: [1, { on: between(0, 1), count: PRODUCTS, ...how }] },
];
const pause: Part[] = [
  [1, 1, { settle: [1] }],
  [0, 1, { leap: [1, magnitude(1000, 960 * HOUR_MS)] }],
];
const play = (
  id: string,
  count: number,
  parts: Part[],
  schedules: number = 1,
  fixed: Shape<Options> = setting,
): Workload<Shop> => histories(id, Shop, { count, schedules, setting: fixed, phases: () => parts });

const anew = { count: weighted([2, PRODUCTS], [1, between(0, 7)]), changes: sometimes(0.3, fields(setting)) };
export const warming = play("warming", 16, inRounds(2, [entries, warmUp(anew), ...pause]));

const delays = { query: sometimes(0.6, slow(slowMs, 2)), command: sometimes(0.6, slow(slowMs, 14)) };
const pace = weighted([2, alone], [1, stalling(slowMs, 16)]);
export const slowness = play("slowness", 10, [entries, warmUp({ ...delays, pace })]);

const errors = fields({ each: failing(magnitude(0, 40_000), 2), times: oneOf(1, 1, 2, 8) }).map(
  ({ each, times }) => ({ ...each, times }),
);
const failed = warmUp({ on: 0, query: errors, changes: { batchSize: between(1, 3) } });
export const failures = play("failures", 10, [entries, failed, ...pause, warmUp({ on: 0, count: 4 })]);

const usual = { batchSize: 3, gapMs: 100, ttlSeconds: 900, aheadSeconds: 60 };
const second = { product: 1, isBeyondAhead: false };
const dying: Part = [1, 1, { cache: [1, { ...second, ms: 30_000, after: oneOf(undefined, "update") }] }];
export const expiries = play(
  "expiries",
  2,
  [dying, warmUp({ count: 2, pace: partway() }), [1, 1, { expire: [1, 1] }]],
  12,
  usual,
);

/** A newer row is cached at every point of a call. After a long stall it looks due. */
const write: Part = [1, 1, { write: [1, { ...second, ms: 600_000 }] }];
const overtaken = (ms: number): Part[] => [warmUp({ count: 2, pace: stalling(ms) }), write];
export const races = play("races", 1, overtaken(590_000), 12, usual);
export const refreshRaces = play("refresh-races", 2, [dying, ...overtaken(5)], 12, usual);
