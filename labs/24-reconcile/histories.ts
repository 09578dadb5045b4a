import { between, failing, fields, histories, listOf, magnitude, oneOf, overlapping } from "cachelab/spec";
import { partway, productKey, repeated, RowHistory, Scene, scriptFor, slow, someOf } from "cachelab/spec";
import { sometimes, stalling, weighted } from "cachelab/spec";
import type { Call, Manner, Mishap, Product } from "cachelab/spec";
import type * as Answer from "./starter";

const json = JSON.stringify;
const withFields =
  (fields: object) =>
  (row: Product): string =>
    json({ ...row, ...fields });

/** What an entry may hold. Whether that is right depends on the row, which may have been deleted. */
const TEXTS: Record<string, (row: Product) => string> = {
  row: withFields({}),
  stale: withFields({ price: 1, version: 4 }),
  null: () => "null",
  reordered: (row: Product) => json(Object.fromEntries(Object.entries(row).toReversed())),
  spaced: (row: Product) => json(row, null, 1).replace("é", "\\u00e9"),
  furtherField: withFields({ cachedBy: "web-1" }),
  spacedNull: () => " null\n",
  price: withFields({ price: 1 }),
  name: (row: Product) => json({ ...row, name: row.name.toUpperCase() }),
  older: withFields({ version: 4 }),
  newer: withFields({ version: 600 }),
  id: withFields({ id: 1 }),
  noPrice: withFields({ price: undefined }),
  quotedPrice: (row: Product) => json({ ...row, price: String(row.price) }),
  inArray: (row: Product) => json([row]),
  zero: () => "0",
  emptyObject: () => "{}",
  notJson: () => "[object Object]",
  empty: () => "",
  noId: withFields({ id: undefined }),
  noName: withFields({ name: undefined }),
  noVersion: withFields({ version: undefined }),
  quotedId: (row: Product) => json({ ...row, id: String(row.id) }),
  quotedVersion: withFields({ version: "5" }),
  paddedName: (row: Product) => json({ ...row, name: `${row.name} ` }),
  nearPrice: (row: Product) => json({ ...row, price: row.price + 0.001 }),
  encodedTwice: (row: Product) => json(json(row)),
  quotedNull: () => '"null"',
  false: () => "false",
};

type Planting = { kinds: string[]; orphans?: number[]; hasTtl?: boolean };
type Write = { product: number; share: number; isDelete?: boolean; isReread?: boolean };

const DAY_SECONDS = 24 * 3600;
const LOOKALIKES = ["featured", "", "-1", "7.5", "7:reviews", "1e3", " 7", "7\n", "0x7"];
export const OTHER_KEYS = [...LOOKALIKES.map((rest) => `product:${rest}`), "lock:product:7", "Product:7"];

export class Cache extends Scene<typeof Answer, { graceMs: number }> {
  readonly keys = this.world.watchKeys();
  readonly audits: { call: Call; sampleSize: number }[] = [];
  /** From each commit to its writer's delete. */
  readonly writes: { id: number; began: number; ended: number }[] = [];
  readonly plantings: number[] = [];
  private readonly id = this.world.random.int(100, 899);
  readonly ids = [
    this.id,
    this.id * 10,
    ...Array.from({ length: 17 }, (_, at) => this.id + 2 ** 32 + at),
  ].toSpliced(7, 0, 0);
  private readonly firstRows = this.ids.map((id, place) =>
    this.world.anyProduct({ id, name: "Café mug", version: 5, price: place === 1 ? 0 : 20 + place }),
  );
  readonly rows = new RowHistory(this.world, this.firstRows);

  async reconcile({ sampleSize = 20, ...manner }: Manner & { sampleSize?: number }): Promise<void> {
    if (this.calls.length > 0 && this.calls.at(-1)!.began > (this.plantings.at(-1) ?? 0)) await this.rest();
    await this.perform(manner, (a) => {
      this.audits.push({ sampleSize, call: a.reconcile({ ...this.setting, sampleSize }) });
      return this.audits.at(-1)!.call;
    });
  }

  /** Caches a text for each of the first products, between calls. Only those in `orphans` then have no row. */
  async plant({ kinds, orphans = [], hasTtl = true }: Planting): Promise<void> {
    const { db, redis } = this.world;
    if (this.audits.length + this.writes.length > 0) await this.rest();
    for (const [place, kind] of kinds.entries()) {
      const id = this.ids[place];
      const row = db.row(id) ?? db.direct.createProduct(this.firstRows[place]);
      if (orphans.includes(place)) db.direct.deleteProduct(id);
      await redis.call("SET", productKey(id), TEXTS[kind](row), ...(hasTtl ? ["EX", DAY_SECONDS] : []));
    }
    this.plantings.push(this.world.moment);
  }

  async clutter(): Promise<void> {
    await this.world.redis.mset(OTHER_KEYS.slice(1).flatMap((key) => [key, "3"]));
    await this.world.redis.hset(OTHER_KEYS[0], "7", "3");
  }

  /** Commits now. After this share of `graceMs` the writer deletes the entry, and a reader may cache the row. */
  write({ product, share, isDelete = false, isReread = true }: Write): void {
    const { world } = this;
    const [id, row] = [this.ids[product], world.db.row(this.ids[product])];
    if (!row || this.setting.graceMs === 0) return;
    if (isDelete) world.db.direct.deleteProduct(id);
    else world.db.direct.updateProduct(id, { price: row.price + 100 });
    const write = { id, began: world.moment, ended: Infinity };
    this.writes.push(write);
    this.liftAfter(Math.floor(share * (this.setting.graceMs - 1)), async () => {
      await world.redis.del(productKey(id));
      write.ended = world.moment;
      if (isReread) await world.redis.set(productKey(id), json(world.db.row(id)), "EX", DAY_SECONDS);
    });
  }

  async expire(product: number): Promise<void> {
    await this.world.redis.del(productKey(this.ids[product]));
  }

  pass(share: number): Promise<void> {
    return this.wait(share * this.setting.graceMs);
  }

  /** A call that has rejected may have left parts of itself waiting. */
  private async rest(): Promise<void> {
    await this.settle();
    if (this.calls.at(-1)?.state === "rejected") await this.wait(2 * this.setting.graceMs + 60_000);
  }
}

const { clutter, expire, pass, plant, reconcile, wait, write } = scriptFor<Cache>();
const [on, slowMs, every] = [between(0, 1), magnitude(1, 40_000), Object.keys(TEXTS)];
const anyGrace = { setting: { graceMs: magnitude(0, 120_000) }, movesPerCall: 60_000 };
const longGrace = { ...anyGrace, setting: { graceMs: weighted([3, magnitude(300, 120_000)], [1, 120_000]) } };

/** Every kind of text, with a row and without. */
export const contents = histories("contents", Cache, {
  ...longGrace,
  count: 2,
  phases: [
    [every.slice(0, 20), every.slice(20)].map((kinds) => [
      [plant({ kinds, hasTtl: false }), reconcile({ on: 0 })],
      [plant({ kinds, orphans: [...kinds.keys()] }), reconcile({ on: 0 })],
    ]),
    [plant({ kinds: ["row", "null", "stale"] }), reconcile({ on: 0 })],
  ],
});

const some = { kinds: listOf(oneOf(...every), 0, 7), orphans: listOf(between(0, 6), 0, 2) };
const sampleSize = weighted([3, between(0, 8)], [1, magnitude(9, 1000)]);

/** Samples smaller and larger than the cache, among keys that look like entries. */
export const samples = histories("samples", Cache, {
  ...anyGrace,
  count: 8,
  phases: [
    someOf(0, 1, clutter()),
    repeated(3, plant({ ...some, hasTtl: oneOf(true, false) }), reconcile({ on, sampleSize })),
  ],
});

/** Writes at every point of a call, whose deletes come at the last moment or at once. */
export const writing = histories("writing", Cache, {
  ...longGrace,
  count: 2,
  schedules: 16,
  phases: [
    [plant({ kinds: ["row", "row", "stale", "stale"] }), reconcile({ on, pace: partway(8) })],
    [write({ product: 0, share: 1 }), write({ product: 1, share: 0 }), write({ product: 2, share: 0 })],
  ],
});

const pair = plant({ kinds: ["row", "stale"] });
const isDelete = weighted([5, false], [1, true]);
const lastMoment = write({ product: 0, share: 1, isDelete });
const late = reconcile({ on, pace: overlapping, query: { delayMs: magnitude(30, 40_000) } });

/** A write just before a call, and one while its query is on the way. */
export const slowness = histories("slowness", Cache, {
  ...longGrace,
  count: 5,
  phases: [pair, lastMoment, reconcile({ on }), pair, late, wait(25), lastMoment],
});

const anyWrite = write({
  product: weighted([3, 0], [1, between(1, 2)]),
  share: oneOf(1, 0.7, 0, 0.3),
  isDelete,
  isReread: weighted([4, true], [1, false]),
});
const troubled = reconcile({
  on,
  pace: weighted([3, partway(8)], [1, overlapping], [1, stalling(slowMs, 8)]),
  query: sometimes(0.3, slow(slowMs, 1)),
  command: sometimes(0.2, slow(slowMs, 6)),
});
const bustle = someOf(3, 9, anyWrite, pass(oneOf(0.7, 0.3, 0.6, 1)));

/** One write after another, all through a call that may stall or be slow, and at both ends of a calm one. */
export const busy = histories("busy", Cache, {
  ...longGrace,
  count: 12,
  phases: [
    [plant({ kinds: ["row", "stale", "row"] }), someOf(0, 1, anyWrite), troubled],
    [expire(between(0, 2), 0, 1), bustle],
    [pair, write({ product: 0, share: oneOf(0.3, 0.6) }), reconcile({ on, pace: overlapping })],
    [pass(oneOf(0.7, 0.9)), lastMoment],
  ],
});

const down = fields({ fail: true, times: 1e6, delayMs: magnitude(0, 5000) });

/** Every query fails, or one does, and then the database is back. */
export const failures = histories("failures", Cache, {
  ...anyGrace,
  count: 5,
  phases: repeated(2, [
    plant({ kinds: ["stale", "row", "notJson", "null"], orphans: [3] }),
    reconcile({ on: 0, query: weighted<Mishap>([2, down], [1, failing(0, 2)]) }),
    reconcile({ on: 0 }),
  ]),
});
