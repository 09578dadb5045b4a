import { alone, between, fields, histories, HOUR_MS, magnitude, oneOf, partway } from "cachelab/spec";
import { productKey, Scene, scriptFor, slow, someOf, sometimes, stalling } from "cachelab/spec";
import { weighted, type Call, type Manner, type Product } from "cachelab/spec";
import type * as Answer from "./starter";

export type Options = Answer.WarmUpOptions;

/** A call, and the rows that its ids had when it began. */
export interface Job extends Options {
  call: Call;
  ids: number[];
  rows: Product[];
}

/** It lives for `ms`, or for that much beyond `aheadSeconds`. */
type Entry = { product: number; ms: number; isBeyondAhead?: boolean; after?: "update" | "delete" };
type Warming = Manner & { count?: number; changes?: Partial<Options> };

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
  async warmUp({ count = PRODUCTS, changes, ...manner }: Warming): Promise<void> {
    if (this.jobs.length > 0) await this.settle();
    const [ids, options] = [this.ids.slice(0, count), { ...this.setting, ...changes }];
    await this.perform(manner, (a) => {
      const call = a.warmUp(ids, options);
      this.jobs.push({ ...options, call, ids, rows: this.world.db.direct.getProducts(ids) });
      return call;
    });
  }

  /** A reader caches the row, and then the shop may change or delete it without a word to the cache. */
  async cache({ product, ms, isBeyondAhead, after }: Entry): Promise<void> {
    const row = this.world.db.row(this.ids[product]);
    if (!row) return;
    const ttlMs = Math.max(ms + (isBeyondAhead ? this.setting.aheadSeconds * 1000 : 0), 1);
    await this.world.redis.set(productKey(row.id), JSON.stringify(row), "PX", ttlMs);
    if (after === "update") this.world.db.direct.updateProduct(row.id, { price: row.price + 1 });
    if (after === "delete") this.world.db.direct.deleteProduct(row.id);
  }

  /** The shop writes the row, and a reader caches it. */
  async write(entry: Entry): Promise<void> {
    this.world.db.direct.updateProduct(this.ids[entry.product], {});
    await this.cache(entry);
  }

  /** Likewise after each of the next `steps` steps. */
  keepWriting({ steps, ...entry }: Entry & { steps: number }): void {
    this.world.afterEveryStep(() => (steps-- > 0 ? this.write(entry) : undefined));
  }

  /** An id with no row gets one, whose version is above any that it had. */
  create(product: number): void {
    const id = this.ids[product];
    if (!this.world.db.row(id)) this.world.anyProduct({ id, version: 1000 + this.world.moment });
  }

  async expire(product: number): Promise<void> {
    await this.world.redis.del(productKey(this.ids[product]));
  }
}

const { cache, create, expire, keepWriting, leap, settle, warmUp, write } = scriptFor<Shop>();
const [product, slowMs] = [between(0, PRODUCTS - 1), magnitude(1, 40_000)];
const setting = {
  batchSize: weighted([3, between(1, 4)], [1, magnitude(5, 1000)]),
  gapMs: magnitude(0, 120_000),
  ttlSeconds: weighted([3, magnitude(600, 30 * 24 * 3600)], [1, between(5, 70)]),
  aheadSeconds: weighted([1, 0], [3, magnitude(1, 24 * 3600)], [1, 24 * 3600]),
};
const after = oneOf(undefined, "update", "update", "delete");
const entry = weighted<Entry>(
  [3, fields({ product, after, ms: oneOf(-1100, 1200, 30_000, HOUR_MS), isBeyondAhead: true })],
  [1, fields({ product, after, ms: oneOf(400, 2, 5) })],
);
const entries = cache(entry, 0, 6);
const meanwhile = [
  [settle(), leap(magnitude(1000, 960 * HOUR_MS), 0, 1)],
  someOf(1, 3, create(oneOf(2, PRODUCTS - 1)), expire(product)),
];
const anew = warmUp({
  on: weighted([3, 0], [1, 1]),
  count: weighted([2, PRODUCTS], [1, between(0, 7)]),
  changes: sometimes(0.3, fields(setting)),
});

/** Entries on both sides of being due. Rows and entries come and go before the next call. */
export const warming = histories("warming", Shop, {
  count: 16,
  setting,
  phases: [entries, anew, meanwhile, entries, anew],
});

const delays = { query: sometimes(0.6, slow(slowMs, 2)), command: sometimes(0.6, slow(slowMs, 14)) };
const crawl = { delayMs: 40_000, times: 1e6 };

/** A slow query, a slow command or a stall, anywhere in a call. In the next, every request is slow. */
export const slowness = histories("slowness", Shop, {
  count: 10,
  setting,
  phases: [
    [entries, warmUp({ on: 0, ...delays, pace: weighted([2, alone], [1, stalling(slowMs, 16)]) })],
    [settle(), expire(0), warmUp({ on: 0, count: between(1, 2), query: crawl, command: crawl })],
  ],
});

const query = { fail: true, delayMs: magnitude(0, 40_000), skip: between(0, 2), times: oneOf(1, 1, 2, 8) };
const failed = warmUp({ on: 0, query, changes: { batchSize: between(1, 3) } });

/** One query fails or several do, and the same instance runs again. */
export const failures = histories("failures", Shop, {
  count: 10,
  setting,
  phases: [entries, failed, meanwhile, warmUp({ on: 0, count: 4 })],
});

const usual = { batchSize: between(2, 3), gapMs: 100, ttlSeconds: 900, aheadSeconds: 60 };
const atEveryPoint = { count: 2, schedules: 12, setting: usual };
const dying = cache({ product: 1, ms: 30_000, after: oneOf(undefined, "update") });

/** An entry expires while it is being refreshed. */
export const expiries = histories("expiries", Shop, {
  ...atEveryPoint,
  phases: [dying, warmUp({ on: 0, count: 2, pace: partway() }), expire(1)],
});

const newer = [0, 1].map((each) => write({ product: each, ms: 600_000 }));

/** Newer rows are cached during a long stall, after which they look due. */
export const races = histories("races", Shop, {
  ...atEveryPoint,
  phases: [warmUp({ on: 0, count: 2, pace: stalling(between(570_000, 590_000)) }), newer],
});

/** A newer row takes the place of the entry that is being refreshed. */
export const refreshRaces = histories("refresh-races", Shop, {
  ...atEveryPoint,
  phases: [dying, warmUp({ on: 0, count: 2, pace: stalling(5) }), newer[1]],
});

/** One row of a batch is written again and again, with no stall. */
export const churn = histories("churn", Shop, {
  count: 3,
  setting: usual,
  phases: [keepWriting({ product: between(0, 1), ms: 30_000, steps: 24 }), warmUp({ on: 0, count: 4 })],
});
