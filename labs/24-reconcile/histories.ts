import { between, failing, histories, inRounds, listOf, magnitude, oneOf, overlapping } from "cachelab/spec";
import { partway, productKey, RowHistory, Scene, slow, sometimes, stalling, weighted } from "cachelab/spec";
import { fields, type Mishap } from "cachelab/spec";
import type { Call, Manner, Phase, Workload, Product, Shape } from "cachelab/spec";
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
};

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

  async reconcile({ sampleSize, ...manner }: Manner & { sampleSize: number }): Promise<void> {
    if (this.calls.length > 0 && this.calls.at(-1)!.began > (this.plantings.at(-1) ?? 0)) await this.rest();
    await this.perform(manner, (a) => {
      this.audits.push({ sampleSize, call: a.reconcile({ ...this.setting, sampleSize }) });
      return this.audits.at(-1)!.call;
    });
  }

  /** Caches a text for each of the first products, between calls. Those in `orphans` lose their rows. */
  async plant({
    kinds,
    orphans = [],
    hasTtl = true,
  }: {
    kinds: string[];
    orphans?: number[];
    hasTtl?: boolean;
  }): Promise<void> {
    if (this.audits.length + this.writes.length > 0) await this.rest();
    for (const [place, kind] of kinds.entries()) {
      const [id, row] = [this.ids[place], this.world.db.row(this.ids[place]) ?? this.firstRows[place]];
      if (orphans.includes(place)) this.world.db.direct.deleteProduct(id);
      await this.world.redis.call(
        "SET",
        productKey(id),
        TEXTS[kind](row),
        ...(hasTtl ? ["EX", DAY_SECONDS] : []),
      );
    }
    this.plantings.push(this.world.moment);
  }

  async clutter(): Promise<void> {
    await this.world.redis.mset(OTHER_KEYS.slice(1).flatMap((key) => [key, "3"]));
    await this.world.redis.hset(OTHER_KEYS[0], "7", "3");
  }

  /** Commits now. After this share of `graceMs` the writer deletes the entry, and a reader may cache the row. */
  write({
    product,
    share,
    isDelete = false,
    isReread = true,
  }: {
    product: number;
    share: number;
    isDelete?: boolean;
    isReread?: boolean;
  }): void {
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

type Part = Phase<Cache>;

const anyKind = oneOf(...Object.keys(TEXTS));
const plant = (kinds: Shape<string[]>, more: object = {}): Part => [1, 1, { plant: [1, { kinds, ...more }] }];
const call = (how: object = {}): Part => [
  1,
  1,
  { reconcile: [1, { on: between(0, 1), sampleSize: 20, ...how }] },
];
const play = (
  id: string,
  count: number,
  parts: Part[],
  graceMs: Shape<number>,
  schedules: number = 1,
): Workload<Cache> =>
  histories(id, Cache, { count, schedules, setting: { graceMs }, movesPerCall: 60_000, phases: () => parts });

const [anyGrace, longGrace, slowMs] = [magnitude(0, 120_000), magnitude(200, 120_000), magnitude(1, 40_000)];
const every = Object.keys(TEXTS);
const withNoRows = { orphans: every.map((_, place) => place) };
export const contents = play(
  "contents",
  1,
  [plant(every, { hasTtl: false }), call(), plant(every, withNoRows), call()],
  2000,
);

const some = plant(listOf(anyKind, 0, 7), {
  orphans: listOf(between(0, 6), 0, 2),
  hasTtl: oneOf(true, false),
});
const sized = call({ sampleSize: weighted([3, between(0, 8)], [1, magnitude(9, 1000)]) });
export const samples = play(
  "samples",
  8,
  [[0, 1, { clutter: [1] }], ...inRounds(3, [some, sized])],
  anyGrace,
);

export const crowds = play("crowds", 3, [plant(Array(20).fill("stale")), call()], magnitude(300, 120_000));

/** One write at every point of a call, whose delete comes at the last moment or at once. */
const pair = plant(["row", "stale"]);
const write = (how: object): Part => [1, 1, { write: [1, { product: 0, share: 1, ...how }] }];
const anywhere = call({ pace: partway(8) });
const both = [write({}), write({ product: 1, share: 0 })];
export const writing = play("writing", 2, [plant(["row", "row", "stale"]), anywhere, ...both], longGrace, 10);
export const repairs = play(
  "repairs",
  1,
  [plant(["stale", "stale"]), anywhere, write({ share: 0 })],
  2000,
  16,
);

const writes = {
  product: weighted([3, 0], [1, between(1, 2)]),
  share: oneOf(1, 0.7, 0, 0.3),
  isDelete: weighted([5, false], [1, true]),
  isReread: weighted([4, true], [1, false]),
};
const late = call({ pace: overlapping, query: { delayMs: magnitude(30, 40_000) } });
const lateWrite: Part[] = [pair, late, [1, 1, { wait: [1, 25] }], write({ isDelete: writes.isDelete })];
export const slowness = play("slowness", 4, [pair, write({}), call(), ...lateWrite], longGrace);

const pace = weighted([3, partway(8)], [1, overlapping], [1, stalling(slowMs, 8)]);
const troubled = call({
  pace,
  query: sometimes(0.3, slow(slowMs, 1)),
  command: sometimes(0.2, slow(slowMs, 6)),
});
const bustle: Part = [
  3,
  9,
  { write: [4, writes], pass: [3, oneOf(0.7, 0.3, 0.6, 1)], expire: [1, between(0, 2)] },
];
const early: Part = [0, 1, { write: [1, writes] }];
export const busy = play(
  "busy",
  10,
  inRounds(2, [plant(["row", "stale", "row"]), early, troubled, bustle]),
  longGrace,
);

const down = { fail: true, times: 1e6, delayMs: magnitude(0, 5000) };
const failed = call({ on: 0, query: weighted<Mishap>([2, fields(down)], [1, failing(0, 2)]) });
const mixture = plant(["stale", "row", "notJson", "null"], { orphans: [3] });
export const failures = play("failures", 5, inRounds(2, [mixture, failed, call({ on: 0 })]), anyGrace);
