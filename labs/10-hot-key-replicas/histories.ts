import { between, fields, histories, magnitude, oneOf, overlapping, partway } from "cachelab/spec";
import { ProductScene, repeated, scriptFor, slow, someChanges, sometimes, stalling } from "cachelab/spec";
import { type Phase, type Mishap } from "cachelab/spec";
import type * as Answer from "./starter";

// Copy 11 of product 7 is copy 1 of product 71, if nothing comes between the id and the number.
const RUNS_TOGETHER = 6;

export class Shop extends ProductScene<typeof Answer, Answer.ReplicaOptions> {
  override async begin(): Promise<void> {
    this.ids[RUNS_TOGETHER] = 10 * this.ids[0] + 1;
    this.rows.include(this.world.anyProduct({ id: this.ids[RUNS_TOGETHER] }));
  }

  /** Reads that follow one another, `each` for every copy. */
  async series({ on, product = 0, each }: { on: number; product?: number; each: number }): Promise<void> {
    for (let read = 0; read < each * this.setting.copies; read++) await this.read({ on, product });
  }

  /** As many reads, of which all but the first start together. */
  async burst({ on, each }: { on: number; each: number }): Promise<void> {
    await this.read({ on, product: 0 });
    const reads = Array.from({ length: each * this.setting.copies - 1 }, () => this.read({ on, product: 0 }));
    await Promise.all(reads);
  }

  /** Some of the copies expire. Key names are the learner's, so a copy is known by what it holds. */
  async expire(which: "first" | "last" | "all"): Promise<void> {
    const { redis, db } = this.world;
    const { name } = db.row(this.meddleWith(0))!;
    const copies: string[] = [];
    for (const key of (await redis.keys("*")).sort()) {
      const held = await redis.get(key).catch(() => redis.hvals(key).catch(() => []));
      if (name && String(held).includes(name)) copies.push(key);
    }
    for (const key of { first: copies.slice(0, 1), last: copies.slice(-1), all: copies }[which])
      await redis.del(key);
  }
}

const { read, update, series, burst, expire, settle, leap, change } = scriptFor<Shop>();
const on = between(0, 1);
const few = { copies: between(2, 3) };
const write = { on: oneOf(2, 2, 0), product: 0, changes: someChanges };
const look = burst({ on, each: 3 });

export const tour = histories("tour", Shop, {
  count: 1,
  setting: { copies: between(4, 6) },
  phases: () => repeated(2, series({ on: 0, each: 1 }), update(write)),
});

const bothProducts = (reader: number): Phase<Shop>[] =>
  [0, RUNS_TOGETHER].map((product) => series({ on: reader, product, each: 2 }));
const twoVisits = [...bothProducts(0), update({ ...write, product: 1 }), leap(499_000), ...bothProducts(1)];

export const reading = [1, 3, 12].map((copies) =>
  histories(`reading ${copies}`, Shop, { count: 1, setting: { copies }, phases: () => twoVisits }),
);

export const expiring = histories("expiring", Shop, {
  count: 1,
  schedules: 4,
  setting: { copies: 1 },
  phases: () => [look, settle(), read({ on, product: 0, pace: partway(1) }), expire("all")],
});

const ageing: Phase<Shop> = [
  0,
  2,
  { expire: [2, oneOf("first", "last")], leap: [1, oneOf(400_000, 250_000)], burst: [1, { on, each: 1 }] },
];
const sluggish = slow(magnitude(1, 600)).map((each) => ({ ...each, times: 99 }));

/** Updates meet copies of which some are cold, old or gone. */
export const updating = histories("updating", Shop, {
  count: 7,
  setting: { copies: oneOf(4, 1, 2, 3, 7) },
  phases: () => [look, ...repeated(2, ageing, update({ ...write, command: sometimes(0.6, sluggish) }), look)],
});

export const multitude = histories("multitude", Shop, {
  count: 1,
  setting: { copies: 120 },
  phases: () => [burst({ on: 0, each: 1 }), settle(), update(write), burst({ on: 1, each: 1 })],
});

const frozen = update({ ...write, on: 2, pace: stalling(100, 3) });

/** An update is frozen at each of its points, for whole reads or for another update. */
export const [readsInside, updateInside] = [
  series({ on, each: 3 }),
  update({ ...write, on, changes: { price: 7 } }),
].map((meanwhile, index) =>
  histories(`inside ${index}`, Shop, {
    count: 2 - index,
    schedules: 6,
    setting: few,
    phases: () => [look, settle(), frozen, meanwhile, settle(), look],
  }),
);

/** One instance has an update under way, which is slow at any point, when it is asked for more. */
export const busy = histories("busy", Shop, {
  count: 7,
  setting: few,
  phases: () => [
    look,
    update({ ...write, on: 0, pace: overlapping, query: sometimes(0.7, slow(60)), command: slow(60, 2) }),
    [2, 4, { burst: [2, { on, each: 2 }], update: [1, { ...write, on }], wait: [1, between(1, 70)] }],
    settle(),
    look,
  ],
});

export const failures = histories("failures", Shop, {
  count: 5,
  setting: few,
  phases({ copies }) {
    const command = fields<Mishap>({ fail: true, skip: between(0, copies - 1), times: oneOf(1, 1, 2, 20) });
    const badWrite = update({ ...write, on: 2, query: { fail: true, times: 9 } }, 0, 1);
    const badCommand = [update({ ...write, on: 2, command }), settle(), look];
    return [look, settle(), badWrite, ...repeated(2, settle(), ...badCommand), update(write), look];
  },
});

/** The row changes unannounced, and its copies are read until just after their 600 s. */
export const lifetimes = histories("lifetimes", Shop, {
  count: 5,
  setting: { copies: between(1, 2) },
  phases: () => [
    [1, 2, { burst: [2, { on, each: 3 }], update: [1, write] }],
    settle(),
    change(0),
    ...[300_000, 280_000, 19_000].flatMap((ms) => [leap(ms), burst({ on, each: 3 }, 0, 1)]),
    leap(1100),
    look,
  ],
});
