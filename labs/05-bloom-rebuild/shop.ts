import { HOUR_MS, overlap, Scene, type Call, type Manner } from "cachelab/spec";
import type * as Answer from "./starter";

/** The shop's ids begin at `first`, `stride` apart. */
export type Stock = { products: number; first: number; stride: number };
export type Ask = Call & { args: [id: number] };
/** Asks about ids of one kind that have no row, made while there should be a filter. */
export type Sample = { kind: "probe" | "absent" | "deleted"; asks: Ask[] };

const MOST_PRODUCTS = 300;
const OUTAGE_GRACE_MS = 60_000;
// The least and the most that a sample asks. A filter that refuses 3 in 4 passes a whole probe under once in 10¹².
const SAMPLE_SIZES = { probe: [1, 20], absent: [24, 200], deleted: [24, 200] };

const BYTES_STORED = `
  local sizes = { set = 'SCARD', zset = 'ZCARD', hash = 'HLEN', list = 'LLEN', stream = 'XLEN' }
  local bytes = 0
  for _, key in ipairs(redis.call('KEYS', '*')) do
    local size = sizes[redis.call('TYPE', key).ok]
    bytes = bytes + (size and 8 * redis.call(size, key) or redis.call('STRLEN', key))
  end
  return bytes`;

export const refusedIn = (asks: Ask[]): number => asks.filter(({ value }) => value === false).length;

export class Shop extends Scene<typeof Answer, Stock> {
  /** Asks about a product that rule 3 protects, and those made with no filter or no Redis. */
  readonly owed = new Set<Ask>();
  readonly blind: Ask[] = [];
  readonly samples: Sample[] = [];
  readonly bytesLeft: number[] = [];
  private readonly ids = Array.from(
    { length: this.setting.products },
    (_, index) => this.setting.first + index * this.setting.stride,
  );
  /** Ids to create: below, among and above the others, and the first of them, which may have been deleted. */
  private readonly newIds = [7, 2 ** 40 + 1, this.setting.first + 1, this.setting.first];
  private readonly deletedAt = new Map<number, number>();
  private lostAt = 0;
  private downAt = -Infinity;

  override async begin(): Promise<void> {
    for (const id of this.ids) this.world.anyProduct({ id });
  }

  /** One instance asks for the first product and each new one, and another for ids that have no row. */
  override async finish(): Promise<void> {
    await super.finish();
    for (const id of new Set([...this.ids.slice(0, 1), ...this.callsOf("createProduct").map(idOf)]))
      await this.askFor(id, { on: 0 });
    await this.probe(1);
  }

  async rebuild(manner: Manner): Promise<void> {
    const last = this.callsOf("rebuild").at(-1);
    if (last && !(this.world.now >= last.endedAt + HOUR_MS)) await this.nextHour();
    const query = manner.query && { ...manner.query, only: "listProductIds" };
    await this.perform({ ...manner, query }, (a) => a.rebuild());
    // What is lost cannot be tidied up, so a loss may leave any amount behind.
    if (this.calls.at(-1)!.state === "resolved" && this.lostAt === 0)
      this.bytesLeft.push(Number(await this.world.redis.eval(BYTES_STORED, 0)));
  }

  async nextHour(): Promise<void> {
    await this.settle();
    await this.leap(HOUR_MS);
  }

  async create({ product, ...manner }: Manner & { product: number }): Promise<void> {
    if (this.ids.length + this.callsOf("createProduct").length >= MOST_PRODUCTS) return;
    await this.perform(manner, (a) =>
      a.createProduct({ id: this.idAt(product), name: "New teapot", price: 25 }),
    );
  }

  ask({ product, ...manner }: Manner & { product: number }): Promise<void> {
    return this.askFor(this.idAt(product), manner);
  }

  /** Redis is down throughout an ask, or from one of its commands on. */
  async askWhileDown({
    product,
    on,
    timeoutMs,
    skip,
  }: {
    product: number;
    on: number;
    timeoutMs: number;
    skip: number;
  }): Promise<void> {
    await this.settle();
    const lift = skip === 0 ? this.world.faults.redisDown({ timeoutMs }) : undefined;
    await this.ask({ product, on, command: lift ? undefined : { fail: true, skip, times: Infinity } });
    if (lift) this.blind.push(this.calls.at(-1) as Ask);
    lift?.();
    await this.settle();
    this.downAt = this.world.now;
  }

  /** The first `count` products go, just after an instance has heard that they exist. */
  async delete({ count, on }: { count: number; on?: number }): Promise<void> {
    for (const id of this.ids.filter((each) => this.world.db.row(each)).slice(0, count)) {
      if (on !== undefined && this.deletedAt.size < SAMPLE_SIZES.deleted[0]) await this.askFor(id, { on });
      for (const ask of this.owed) if (ask.state === "running" && ask.args[0] === id) this.owed.delete(ask);
      this.world.db.direct.deleteProduct(id);
      this.deletedAt.set(id, this.world.moment);
    }
  }

  override loseData(): void {
    super.loseData();
    this.lostAt = this.world.moment;
  }

  /** Redis loses one key, if no rebuild is running and nothing has been lost since the last. */
  async evict(): Promise<void> {
    const keys = (await this.world.redis.keys("*")).toSorted();
    if (keys.length === 0 || !this.lastGoodRebuild || this.callsOf("rebuild").at(-1)!.state === "running")
      return;
    await this.world.redis.del(this.world.eachOf(keys.slice(0, 8)));
    this.lostAt = this.world.moment;
  }

  /** Asks for all products, or for the likeliest to be lost: those at the end of a page, or on none. */
  async census({ on, isFull = false }: { on: number; isFull?: boolean }): Promise<void> {
    const since = this.callsOf("rebuild").at(-1)?.began ?? 0;
    const pages = this.world.db.log.flatMap(({ began, result }) =>
      began > since && Array.isArray(result) ? [result] : [],
    );
    const inside = new Set(pages.flatMap((page) => page.slice(1, -1)));
    const ids = this.ids.filter((id) => this.world.db.row(id));
    const suspects = ids.filter((id) => !inside.has(id));
    for (const id of isFull ? ids : new Set([...suspects.slice(0, 8), ...suspects.slice(-2)]))
      await this.askFor(id, { on });
  }

  probe(on: number): Promise<void> {
    return this.sample({ kind: "probe", on });
  }

  /** Asks about ids with no row, and goes on for as long as too few are refused. */
  async sample({ kind, on }: { kind: Sample["kind"]; on: number }): Promise<void> {
    const { world, lastGoodRebuild } = this;
    const [least, most] = SAMPLE_SIZES[kind];
    if (!lastGoodRebuild || world.now < this.downAt + OUTAGE_GRACE_MS)
      return this.askFor(this.absentId(), { on });
    const deleted = [...this.deletedAt].filter(
      ([id, moment]) => moment < lastGoodRebuild.began && !this.createsOf(id).length,
    );
    const asks: Ask[] = [];
    const isEnough = (): boolean =>
      asks.length >= least && refusedIn(asks) >= (kind === "probe" ? 1 : 0.75 * asks.length);
    while (asks.length < (kind === "deleted" ? Math.min(most, deleted.length) : most) && !isEnough()) {
      await this.askFor(kind === "deleted" ? deleted[asks.length][0] : this.absentId(), { on });
      asks.push(this.calls.at(-1) as Ask);
    }
    this.samples.push({ kind, asks });
  }

  callsOf(name: keyof typeof Answer): Call[] {
    return this.calls.filter(({ functionName }) => functionName === name);
  }

  createsOf(id: number): Call[] {
    return this.callsOf("createProduct").filter((create) => idOf(create) === id);
  }

  protected async askFor(id: number, manner: Manner): Promise<void> {
    await this.perform(manner, (a) => {
      const ask = a.mightExist(id) as Call as Ask;
      if (this.world.db.row(id) && !this.createsOf(id).some((create) => this.isExcusedBy(create)))
        this.owed.add(ask);
      if (this.callsOf("rebuild").length === 0 && !manner.pace) this.blind.push(ask);
      return ask;
    });
  }

  protected idAt(product: number): number {
    return this.newIds[product] ?? 10 + product;
  }

  /** The last one that resolved, unless something has been lost since it began. */
  private get lastGoodRebuild(): Call | undefined {
    return this.callsOf("rebuild").findLast(
      ({ state, began }) => state === "resolved" && began > this.lostAt,
    );
  }

  /** The one gap that the README leaves: a creator that met a rebuild and crashed, until the next rebuild. */
  private isExcusedBy(create: Call): boolean {
    if (create.state !== "crashed") return create.state === "running";
    const isMended = (this.lastGoodRebuild?.began ?? 0) > create.ended;
    return !isMended && this.callsOf("rebuild").some((rebuild) => overlap(rebuild, create));
  }

  private absentId(): number {
    for (;;) {
      const id = this.setting.first + this.world.random.int(2, 5000);
      if (!this.world.db.row(id) && !this.deletedAt.has(id) && this.createsOf(id).length === 0) return id;
    }
  }
}

export const idOf = ({ args }: Call): number => (args[0] as { id: number }).id;
