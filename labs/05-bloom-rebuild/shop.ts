import { contracts, HOUR_MS, Scene, within, type Call, type Manner } from "cachelab/spec";
import type * as Answer from "./starter";

type Request = Manner & { product?: number };

const MOST_PRODUCTS = 300;
const OUTAGE_GRACE_MS = 60_000;
// The seed has no say in the ids, or it would decide which of them share bits.
const STOCK = Array.from({ length: MOST_PRODUCTS }, (_, at) => (at < 250 ? 5000 + at : 2 ** 32 + 37 * at));
const STRANGERS = Array.from({ length: 1600 }, (_, at) => 5303 + 7 * at);
/** By place: one that is taken, and ids below and far above the others. */
const IDS_TO_CREATE = [1, 7, 4999, 2 ** 40 + 1];
const MOST_STEPS_WATCHED = 20;

const BYTES_STORED = `
  local sizes = { set = 'SCARD', zset = 'ZCARD', hash = 'HLEN', list = 'LLEN', stream = 'XLEN' }
  local bytes = 0
  for _, key in ipairs(redis.call('KEYS', '*')) do
    local size = sizes[redis.call('TYPE', key).ok]
    bytes = bytes + (size and 8 * redis.call(size, key) or redis.call('STRLEN', key))
  end
  return bytes`;

export const idOf = ({ args }: { args: unknown[] }): number => (args[0] as { id: number })?.id;
export const refusedIn = (asks: Call[]): number => asks.filter(({ value }) => value === false).length;

/** More were let through than chance can explain of a filter that refuses 3 in 4. */
export const isTooLax = (asks: Call[]): boolean =>
  asks.length - refusedIn(asks) > contracts.mostByChance(asks.length, 1 / 4);

/** The setting is the number of products at the start. */
export class Shop extends Scene<typeof Answer, number> {
  /** Asks about a product that rule 3 protects, and those made with no filter or no Redis. */
  readonly owed: Call[] = [];
  readonly blind: Call[] = [];
  /** Asks about ids of one kind that have no row, made while there should be a filter. */
  readonly samples: { areDeleted: boolean; asks: Call[] }[] = [];
  readonly bytesLeft: number[] = [];
  /** Every id that has had a row or a create, oldest first. */
  private readonly ids = new Set<number>();
  private deleted = { ids: new Set<number>(), moment: 0 };
  private lostAt = 0;

  override async begin(): Promise<void> {
    for (const id of [1, ...STOCK.slice(1, this.setting)]) this.ids.add(this.world.anyProduct({ id }).id);
  }

  override async finish(): Promise<void> {
    await super.finish();
    await this.census({ on: 0 });
    await this.probe({ on: 1 });
  }

  async rebuild(manner: Manner): Promise<void> {
    const last = this.callsOf("rebuild").at(-1);
    if (last && !(this.world.now >= last.endedAt + HOUR_MS)) await this.nextHour();
    const query = manner.query && { ...manner.query, only: "listProductIds" };
    await this.perform({ ...manner, query }, (a) => a.rebuild());
    if (this.calls.at(-1)!.state === "resolved")
      this.bytesLeft.push(Number(await this.world.redis.eval(BYTES_STORED, 0)));
  }

  async nextHour(): Promise<void> {
    await this.settle();
    await this.leap(HOUR_MS);
  }

  async create({ product, ...manner }: Request): Promise<void> {
    const id = this.idAt(product);
    if (this.products.length >= MOST_PRODUCTS) return;
    this.ids.add(id);
    this.deleted.ids.delete(id);
    await this.perform(manner, (a) => a.createProduct({ id, name: "New teapot", price: 25 }));
  }

  async ask({ product, ...manner }: Request): Promise<void> {
    await this.askFor([this.idAt(product)], manner);
  }

  /** Calls on new instances, one for each command that such a call takes. The nth is held up after n commands. */
  async crowd({
    of,
    ms,
    query,
  }: Pick<Manner, "query"> & { of: "create" | "ask"; ms: number }): Promise<void> {
    const [first] = this.callsOf(of === "ask" ? "mightExist" : "createProduct");
    const steps = this.world.steps().filter(({ moment }) => first && within(moment, first)).length;
    for (let skip = 1; skip <= Math.min(steps, MOST_STEPS_WATCHED); skip++) {
      const manner = { on: -this.calls.length, query, command: { skip, delayMs: ms } };
      await this[of]({ ...manner, pace: { kind: "overlapping" }, product: of === "ask" ? 0 : undefined });
    }
  }

  /** Redis is down throughout an ask, or after `skip` of its commands. */
  async askWhileDown({
    timeoutMs,
    skip,
    ...ask
  }: Request & { timeoutMs: number; skip: number }): Promise<void> {
    await this.settle();
    const lift = skip === 0 ? this.world.faults.redisDown({ timeoutMs }) : undefined;
    await this.ask({ ...ask, command: lift ? undefined : { fail: true, skip, times: Infinity } });
    if (lift) this.blind.push(this.calls.at(-1)!);
    lift?.();
    await this.settle();
    this.trouble({ kind: "outage", causesErrors: true }, 0);
  }

  /** The oldest products go, or with a negative count the newest. */
  async discontinue(count: number): Promise<void> {
    await this.settle();
    const ids = count < 0 ? this.products.slice(count) : this.products.slice(0, count);
    for (const id of ids) this.world.db.direct.deleteProduct(id);
    this.deleted = { ids: new Set(ids), moment: this.world.moment };
  }

  override loseData(): void {
    super.loseData();
    this.lostAt = this.world.moment;
  }

  /** Redis loses one key between rebuilds. The search tries each. */
  async evict(): Promise<void> {
    await this.settle();
    const keys = (await this.world.redis.keys("*")).toSorted();
    if (keys.length === 0 || !this.lastGoodRebuild) return;
    await this.world.redis.del(this.world.eachOf(keys));
    this.lostAt = this.world.moment;
  }

  /** Asks for every product, or for the oldest, the newest and those that were created. */
  async census({ on, isFull }: { on: number; isFull?: boolean }): Promise<void> {
    const { products } = this;
    const isAtRisk = (id: number, index: number): boolean =>
      index === 0 || index === products.length - 1 || this.createsOf(id).length > 0;
    await this.askFor(isFull ? products : products.filter(isAtRisk), { on });
  }

  /** The builder takes a census in each millisecond that is left of its rebuild, and so after each step. */
  async followRebuild(on: number): Promise<void> {
    const rebuild = this.callsOf("rebuild").at(-1);
    for (let step = 0; step < MOST_STEPS_WATCHED && rebuild?.state === "running"; step++)
      await this.census({ on });
  }

  /** Asks about ids that never had a row, and the last to be deleted. Doubt doubles a sample. */
  async probe({ on, size = 1 }: { on: number; size?: number }): Promise<void> {
    const { world, lastGoodRebuild } = this;
    const lately = { startedAt: world.now - OUTAGE_GRACE_MS, endedAt: world.now };
    if (!lastGoodRebuild || this.troublesDuring(lately).some(({ kind }) => kind === "outage"))
      return this.ask({ on });
    const absent = [...STRANGERS];
    const deleted = this.deleted.moment < lastGoodRebuild.began ? [...this.deleted.ids] : [];
    for (const left of [absent, deleted]) {
      const asks = await this.askFor(left.splice(0, size), { on });
      while (left.length > 0 && refusedIn(asks) < 0.8 * asks.length && !isTooLax(asks))
        asks.push(...(await this.askFor(left.splice(0, asks.length), { on })));
      if (asks.length > 0) this.samples.push({ areDeleted: left === deleted, asks });
    }
  }

  callsOf(name: keyof typeof Answer): Call[] {
    return this.calls.filter(({ functionName }) => functionName === name);
  }

  /** Asks about all of them at once. */
  private async askFor(ids: number[], manner: Manner): Promise<Call[]> {
    for (const id of ids) {
      await this.perform({ pace: { kind: "overlapping" }, ...manner }, (a) => {
        const [ask, isBeingCreated] = [
          a.mightExist(id),
          this.createsOf(id).some(({ state }) => state === "running"),
        ];
        if (this.callsOf("rebuild").length === 0 && !manner.pace) this.blind.push(ask);
        else if (this.world.db.row(id) && !isBeingCreated) this.owed.push(ask);
        return ask;
      });
    }
    const asks = this.calls.slice(this.calls.length - ids.length);
    if (!manner.pace) await Promise.allSettled(asks);
    return asks;
  }

  /** With no place, the id that the next such create will take. */
  private idAt(product: number | undefined): number {
    return product === undefined ? 10 + this.ids.size : IDS_TO_CREATE[product];
  }

  private createsOf(id: number): Call[] {
    return this.callsOf("createProduct").filter((create) => idOf(create) === id);
  }

  private get products(): number[] {
    return [...this.ids].filter((id) => this.world.db.row(id));
  }

  /** The last one that resolved, unless something has been lost since it began. */
  private get lastGoodRebuild(): Call | undefined {
    return this.callsOf("rebuild").findLast(
      ({ state, began }) => state === "resolved" && began > this.lostAt,
    );
  }
}
