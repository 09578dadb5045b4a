import {
  actionsOf,
  contracts,
  failing,
  histories,
  inRounds,
  magnitude,
  oneOf,
  overlapping,
} from "cachelab/spec";
import { productKey, ProductScene, racing, someChanges } from "cachelab/spec";
import type { Changes, Manner, Phase, Product, ProductCall, Request, Shape, Version } from "cachelab/spec";
import type * as Answer from "./starter";

export const SLACK_MS = 100;
const KEY_WRITES = /^(del|delex|unlink|getdel|set|p?setex|p?expire|eval|evalsha|multi)$/;

/** When a slow reader's fill lands: while the write runs, or at this share of the time from the commit to delayMs. */
type Lateness = "early" | number;
type Update = Manner & {
  delayMs: number;
  product?: number;
  changes?: Changes;
  reader?: Lateness;
  hasMissedAWrite?: boolean;
};

export const delayOf = ({ args }: ProductCall): number => (args[2] as Answer.DoubleDeleteOptions).delayMs;
export const deadlineOf = (write: ProductCall): number => write.endedAt + delayOf(write) + SLACK_MS;

export class Shop extends ProductScene<typeof Answer> {
  /** The calls whose delayed delete was made to fail. */
  readonly thwarted = new Set<ProductCall>();
  private readonly readers: Promise<void>[] = [];

  override async finish(): Promise<void> {
    await this.pass();
    await super.finish();
  }

  /** A reader caches the row as it is now. */
  async cache(): Promise<void> {
    await this.store(this.world.db.row(this.ids[0])!);
  }

  /** Writes that nobody is told of, up to version 9: as text, the next one sorts before it. */
  drift(): void {
    while (this.world.db.row(this.ids[0])!.version < 9) this.change(0);
  }

  write(update: Update): Promise<void> {
    const { product = 0, delayMs, changes = { price: 100 + this.calls.length }, reader } = update;
    const loaded = this.world.db.row(this.ids[product])!;
    if (update.hasMissedAWrite) this.change(product);
    return this.perform(update, (a) => {
      const call = Object.assign(a.updateProduct(loaded.id, changes, { delayMs }), { id: loaded.id });
      if (reader !== undefined) this.readers.push(this.fillLate(loaded, call, reader));
      return call;
    });
  }

  /** A call, alone, whose product's key cannot be written from halfway through the delay until `ms` after it. */
  async thwart({ ms, ...update }: Update & { ms: number }): Promise<void> {
    await this.pass();
    await this.write(update);
    const write = this.writes.at(-1)!;
    await this.wait(update.delayMs / 2);
    const only = ({ name, args }: Request): boolean =>
      KEY_WRITES.test(name) &&
      args.flat().includes(productKey(write.id)) &&
      Boolean(this.thwarted.add(write));
    const lift = this.world.faults.redis({ only, fail: true });
    await this.wait(update.delayMs / 2 + ms);
    lift();
  }

  /** Waits until every deadline has passed. */
  async pass(): Promise<void> {
    await this.settle();
    await Promise.all(this.readers);
    await this.world.sleepUntil(Math.max(0, ...this.writes.map(deadlineOf)) + 1);
  }

  private async fillLate(row: Product, write: ProductCall, lateness: Lateness): Promise<void> {
    const { world } = this;
    const commit = (): Version | undefined => contracts.commitOf(this, write);
    if (lateness === "early") await world.sleep(5);
    else {
      await world.until(() => commit() !== undefined || write.state !== "running");
      if (!commit()) return;
      await world.sleepUntil(commit()!.startedAt + Math.floor(lateness * (delayOf(write) - 1)));
    }
    world.note("a slow reader caches the row that it loaded before the write");
    await this.store(row);
  }

  private async store(row: Product): Promise<void> {
    await this.world.redis.set(productKey(row.id), JSON.stringify(row), "EX", 600);
  }
}

const act = actionsOf<Shop>();
const [cache, pass] = [act("cache"), act("pass")];
const write = (delayMs: Shape<number>, more: Shape<Partial<Update>> = {}): Phase<Shop> =>
  act("write", { on: 0, delayMs, ...more } as Shape<Update>);
const one = (id: string, ...phases: Phase<Shop>[]): typeof races =>
  histories(id, Shop, { count: 1, phases: () => phases });

// This lab is part of the class benchmark, so each history goes through its cases in turn and draws only the rest.

/** Each call comes while the last one's delay still runs, and the second repeats the first. */
export const turns = one(
  "turns",
  ...[300, 6000].flatMap((delayMs) => [cache, write(delayMs, { changes: { price: 0 } })]),
  ...[0, 120].flatMap((delayMs) => [cache, write(delayMs, { changes: someChanges })]),
  cache,
  write(300, { changes: { name: "" } }),
);

export const failures = one(
  "failures",
  write(300, { reader: 1 }),
  write(300, { query: failing() }),
  pass,
  write(300, { query: failing(magnitude(50, 6000)) }),
  cache,
  write(300, { reader: 1 }),
);

export const slowReader = one("slow reader", write(200, { reader: 0.5 }));

export const slowReaders = one(
  "slow readers",
  act("drift"),
  ...[
    write(59_995, { reader: 1 }),
    write(magnitude(5, 40), { reader: 1, hasMissedAWrite: true }),
    write(1250, { reader: 1, query: { delayMs: 40_000 } }),
    write(magnitude(200, 5000), { reader: 0.1, query: { replyDelayMs: 150 } }),
    write(0, { reader: "early", query: { delayMs: 400 } }),
  ].flatMap((each) => [each, pass]),
);

/** Two calls on one instance, for one id or two, where the second has the same delay or a shorter one. */
export const pairs = one(
  "pairs",
  ...[0, 2].flatMap((product) =>
    [
      [1000, 300],
      [200, 300],
      [1000, 20],
    ].flatMap(([delayMs, gapMs]) => [
      write(1000, { reader: 1 }),
      act("wait", gapMs),
      write(delayMs, { reader: 1, product }),
      pass,
    ]),
  ),
);

export const streams = histories("streams", Shop, {
  count: 1,
  phases: () =>
    inRounds(6, [
      write(oneOf(1000, 1000, 400), {
        on: oneOf(0, 0, 1),
        product: oneOf(0, 0, 1),
        reader: 1,
        pace: overlapping,
      }),
      act("wait", oneOf(300, 130, 0)),
    ]),
});

export const races = histories("races", Shop, {
  count: 1,
  schedules: 4,
  phases: () => [cache, write(200, { pace: racing }), write(200, { on: 1, pace: racing })],
});

/** The first call ends last: it is slow to commit, slow to hear of it, or has the longer delay. */
export const overtakings = one(
  "overtakings",
  ...[{ delayMs: 900 }, { replyDelayMs: 900 }].flatMap((query) => [
    write(200, { query, reader: 1, pace: overlapping }),
    act("wait", 5),
    write(200),
    pass,
  ]),
  write(600),
  write(200, { on: 1 }),
);

export const faults = one(
  "faults",
  ...[101, 60_000].flatMap((ms) => [
    act("thwart", { on: 0, delayMs: 400, reader: 0.3, ms }),
    write(300, { reader: 1 }),
  ]),
);
