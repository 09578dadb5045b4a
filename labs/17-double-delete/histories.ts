import { actionsOf, between, contracts, failing, histories, inRounds, magnitude, oneOf } from "cachelab/spec";
import { productKey, ProductScene, racing, slow, someChanges, someOf, sometimes } from "cachelab/spec";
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

/** Calls that take turns while earlier delays still run: one is repeated, and one fails. */
export const turns = histories("turns", Shop, {
  count: 3,
  phases: () => {
    const repeats = inRounds(2, [cache, write(150, { changes: { price: 0 } })]);
    const failure = write(300, { query: failing(magnitude(0, 6000)) });
    return [...repeats, failure, cache, write(magnitude(0, 60_000), { changes: someChanges })];
  },
});

export const slowReaders = histories("slow readers", Shop, {
  count: 4,
  phases: () => {
    const query = slow(magnitude(150, 40_000));
    const cases = [
      write(magnitude(5, 90), { reader: 1, hasMissedAWrite: oneOf(false, true) }),
      write(magnitude(200, 2000), { reader: oneOf<Lateness>(1, 1, 0.1, "early"), query }),
      write(between(40_000, 60_000), { reader: 1, hasMissedAWrite: oneOf(true, false) }),
    ];
    return [cases[0], pass, someOf(0, 1, act("drift")), cases[1], pass, cases[2]];
  },
});

/** A call, and others within its delay: for its id or another, with its delay or a shorter one, or failing. */
export const streams = histories("streams", Shop, {
  count: 7,
  phases: () => {
    const [on, product, query] = [oneOf(0, 0, 0, 1), oneOf(0, 0, 2), sometimes(0.2, failing())];
    const next = write(oneOf(1000, 1000, 200), { on, product, query, reader: 1 });
    return [write(1000, { reader: 1 }), ...inRounds(2, [act("wait", oneOf(300, 130, 20)), next])];
  },
});

/** The first call may end last: it is slow to commit, slow to hear of it, or has the longer delay. */
export const overtakings = histories("overtakings", Shop, {
  count: 5,
  phases: () => {
    const first = write(oneOf(200, 600), { query: sometimes(0.7, slow(magnitude(30, 900))), pace: racing });
    return [cache, first, write(200, { on: between(0, 1), pace: racing })];
  },
});

export const faults = histories("faults", Shop, {
  count: 2,
  phases: () => {
    const thwart = act("thwart", { on: 0, delayMs: 400, reader: 0.3, ms: magnitude(5000, 60_000) });
    return [thwart, write(300, { reader: 1 })];
  },
});
