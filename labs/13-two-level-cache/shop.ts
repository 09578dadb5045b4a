import { ABSENT, IN_FLIGHT_MS, productKey, ProductScene, RowHistory } from "cachelab/spec";
import type { Changes, LabWorld, Manner, Mishap, Period, ProductCall } from "cachelab/spec";
import type * as Answer from "./starter";

export const SLACK_MS = 20;
export const BROADCAST_MS = 50;
const LONGEST_REAL_WAIT_MS = 2000;

/** A time in which messages are lost: with no event to say so, with the subscriber dropped, or with Redis down. */
export interface Cut extends Period {
  kind: "deaf" | "drop" | "outage";
  instance?: string;
}

interface Place {
  on: number;
  product: number;
}

export const isFromMemory = (read: ProductCall): boolean => read.ms === 0 && read.state === "resolved";

/** Instances with copies in memory. Every id has a row, and there are more than memory holds. */
export class Shop extends ProductScene<typeof Answer, Answer.LocalOptions> {
  override readonly rows: RowHistory;
  readonly cuts: Cut[] = [];
  private readonly names = new Map<number, string>();
  private readonly hearAgain = new Map<number, () => void>();

  constructor(world: LabWorld<typeof Answer>, options: Answer.LocalOptions) {
    super(world, options);
    this.ids.length = ABSENT;
    while (this.ids.length < options.maxEntries + 1) this.ids.push(world.anyProduct().id);
    this.rows = new RowHistory(
      world,
      this.ids.map((id) => world.db.row(id)!),
    );
  }

  /** An instance starts when it is first needed. */
  async start(on: number): Promise<void> {
    if (this.names.has(on)) return;
    await this.untilRedisIsUp();
    const call = this.instance(on).start(this.setting);
    this.names.set(on, call.instance);
    await call;
    await this.wait(IN_FLIGHT_MS);
  }

  /** `late` slows a command that names the product's key, and so never one that listens for changes. */
  override async read({ late, ...read }: Manner & Place & { late?: Mishap }): Promise<void> {
    await this.start(read.on);
    if (late) this.slowDown(read, late);
    await super.read(read);
    if ((read.pace?.kind ?? "alone") === "alone" && this.calls.at(-1)!.ms > 0)
      await this.wait(IN_FLIGHT_MS + 1);
  }

  override async update(update: Manner & { product: number; changes: Changes }): Promise<void> {
    await this.start(update.on);
    await this.untilRedisIsUp();
    await super.update(update);
  }

  /** Another instance cached the row some time ago. */
  async cache({ product, leftMs }: { product: number; leftMs: number }): Promise<void> {
    const row = this.world.db.row(this.meddleWith(product))!;
    await this.world.redis.set(productKey(row.id), JSON.stringify(row), "PX", leftMs, "NX");
  }

  /** Reads again when the copy has had this share of its life. At 1, the slack has passed too. */
  async revisit({ share, ...place }: Place & { share: number }): Promise<void> {
    if (!this.readsAt(place).some(({ ms }) => ms > 0)) await this.read(place);
    const fetch = this.readsAt(place).findLast(({ ms }) => ms > 0);
    if (!fetch) return;
    await this.world.ended(this.calls.filter((call) => call.began === fetch.began));
    const leftMs = await this.world.redis.pttl(productKey(fetch.id));
    const end = Math.min(
      fetch.endedAt + this.setting.localMs,
      leftMs > 0 ? this.world.now + leftMs : Infinity,
    );
    const time = share < 1 ? fetch.startedAt + share * (end - fetch.endedAt) : end + SLACK_MS + 1;
    const ms = Math.floor(time) - this.world.now;
    await (ms > LONGEST_REAL_WAIT_MS ? this.leap(ms) : this.wait(ms));
    await this.read(place);
  }

  /** Reads as each read that is under way ends, and again once news that it held up must have been heard. */
  async trail(place: Place): Promise<void> {
    for (const call of this.readsAt(place).filter(({ endedAt }) => Number.isNaN(endedAt))) {
      await this.world.ended(this.calls.filter(({ began }) => began === call.began));
      for (const ms of [0, BROADCAST_MS + 5]) {
        await this.wait(ms);
        await this.read({ ...place, pace: { kind: "overlapping" } });
      }
    }
  }

  /** Reads several products at once. */
  async browse(products: number[]): Promise<void> {
    for (const product of products) await this.read({ on: 0, product, pace: { kind: "overlapping" } });
    await this.wait(2 * IN_FLIGHT_MS);
  }

  /** Reads what an instance has read before, the latest first, until one is not in memory. */
  async recall(on: number): Promise<void> {
    const reads = this.reads.filter(({ instance }) => instance === this.names.get(on));
    for (const id of new Set(reads.map((read) => read.id).toReversed())) {
      await this.read({ on, product: this.ids.indexOf(id) });
      if (this.calls.at(-1)!.ms > 0) return;
    }
  }

  /** A connection is dead for a while before its client finds out. It hears again after the next drop. */
  async deafen(on: number): Promise<void> {
    await this.start(on);
    if (this.hearAgain.has(on)) return;
    const cut = this.cut("deaf", Infinity, on);
    const lift = this.world.faults.messages({ on: this.instance(on), fail: true });
    this.hearAgain.set(on, () => {
      lift();
      cut.endedAt = this.world.now;
      this.hearAgain.delete(on);
    });
  }

  drop({ on, ms }: { on: number; ms: number }): void {
    if (!this.names.has(on)) return;
    this.cut("drop", ms, on);
    this.liftAfter(ms, () => this.hearAgain.get(on)?.());
    this.liftAfter(ms, this.world.faults.dropSubscribers(this.instance(on)));
  }

  override async outage({ ms }: { ms: number }): Promise<void> {
    if (this.writes.some((write) => this.reachOf(write).endedAt > this.world.now)) await this.settle();
    this.cut("outage", ms);
    this.liftAfter(ms, () => this.hearAgain.forEach((lift) => lift()));
    super.outage({ ms });
  }

  protected override get options(): unknown[] {
    return [];
  }

  private readsAt({ on, product }: Place): ProductCall[] {
    return this.reads.filter(
      ({ instance, id }) => instance === this.names.get(on) && id === this.ids[product],
    );
  }

  private cut(kind: Cut["kind"], ms: number, on?: number): Cut {
    const { now } = this.world;
    this.cuts.push({ kind, instance: this.names.get(on ?? NaN), startedAt: now, endedAt: now + ms });
    return this.cuts.at(-1)!;
  }

  private async untilRedisIsUp(): Promise<void> {
    const upAt = Math.max(...this.cuts.filter(({ kind }) => kind === "outage").map(({ endedAt }) => endedAt));
    if (upAt + IN_FLIGHT_MS > this.world.now) await this.world.sleepUntil(upAt + IN_FLIGHT_MS);
  }

  private slowDown({ on, product }: Place, { skip = 0, delayMs = 0, replyDelayMs = 0 }: Mishap): void {
    const only = ({ args }: { args: unknown[] }): boolean => {
      if (!args.flat().includes(productKey(this.ids[product])) || skip-- > 0) return false;
      this.trouble(
        { kind: "command", instance: this.names.get(on), causesErrors: false },
        delayMs + replyDelayMs + 1,
      );
      return true;
    };
    this.world.faults.redis({ on: this.instance(on), only, times: 1, delayMs, replyDelayMs });
  }
}
