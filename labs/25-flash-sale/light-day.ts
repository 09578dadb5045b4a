import type { Changes, Manner } from "cachelab/spec";
import { HANG_MS, INSTANCES, Sale } from "./sale";
import { STALE_MS } from "./staleness";

const UNITS = [3, 1, 4, 0, 6];
const QUIET_AFTER_HANG_MS = 3000;
const SHELF_GAP_MS = 50;
const RUSH_SIZE = 8;
// When to look at a changed row, as shares of its budget. An import's last look allows for one slow query.
const GLANCES = {
  update: [0.06, 0.14, 0.4, 0.9, 1.015],
  import: [0.6, 0.75, 0.83, 0.88, 0.93, 0.97, 0.99, 1.015],
};
const STEADY_GLANCES = Array.from({ length: 29 }, (_, index) => 0.035 * (index + 1));

interface Watch {
  on: number;
  product: number;
  /** One instance is asked all the time, and not each in turn. */
  isSteady: boolean;
}

/** Light traffic. Actions name a product by its place: 0 to 99 are on sale. Redis fails only when the README lets it. */
export class LightDay extends Sale {
  private readonly watches: Promise<unknown>[] = [];

  override async begin(): Promise<void> {
    await this.open(...UNITS);
  }

  override async finish(): Promise<void> {
    await Promise.all(this.watches);
    await super.finish();
    await this.wait(1000);
  }

  read({ product, ...manner }: Manner & { product: number }): Promise<void> {
    return this.perform(manner, (shop) => shop.getProduct(this.idOf(product)));
  }

  async readEverywhere(product: number): Promise<void> {
    await this.pause(this.lastHangEnd + QUIET_AFTER_HANG_MS);
    for (let on = 0; on < INSTANCES; on++) await this.read({ on, product });
  }

  /** Bots ask for the products that no scene reaches, and for ids at both ends of the catalogue. */
  async crawl(): Promise<void> {
    const ids = [0, 1, 20_000, 20_001, ...this.otherIds.slice(240)];
    await this.bots((index) => ids[index], ids.length / 2, 2);
  }

  buy({ product, ...manner }: Manner & { product: number }): Promise<void> {
    return this.perform(manner, (shop) => shop.buy(this.idOf(product)));
  }

  async sellOut(product: number): Promise<void> {
    await this.settle();
    await this.pause(this.lastHangEnd + QUIET_AFTER_HANG_MS);
    for (let turn = 0; turn <= UNITS[product]; turn++) {
      await this.buy({ on: turn % INSTANCES, product });
      if (this.callsOf("buy").at(-1)!.value === false) break;
      await this.wait(200);
    }
  }

  async update({ product, isSteady, ...manner }: Manner & Watch): Promise<void> {
    await this.pause(this.lastHangEnd + QUIET_AFTER_HANG_MS);
    const count = this.callsOf("updateProduct").length;
    const changes: Changes = [{ price: 200 + count }, { name: `Name ${count}` }, { price: 0 }][count % 3];
    await this.perform(manner, (shop) => {
      const call = shop.updateProduct(this.idOf(product), changes);
      const watch = { on: manner.on + count, product, isSteady };
      this.watches.push(this.world.ended(call).then(() => this.watch(watch, "update")));
      return call;
    });
  }

  /** No reads follow, so the next one finds the cache as the update left it. */
  async updateUnwatched({ on, product }: { on: number; product: number }): Promise<void> {
    await this.pause(this.lastHangEnd + QUIET_AFTER_HANG_MS);
    const price = 100 + this.calls.length;
    await this.perform({ on }, (shop) => shop.updateProduct(this.idOf(product), { price }));
  }

  async importOne(watch: Watch): Promise<void> {
    // A fill that queued behind a hanging command lands up to 1 s late, which nobody's sums allow for.
    if (this.lastHangEnd < this.world.now + HANG_MS) await this.pause(this.lastHangEnd + HANG_MS);
    this.import([this.idOf(watch.product)]);
    this.watches.push(this.watch(watch, "import"));
  }

  /** Nobody asks for an imported row until its budget is spent, and bots have just taken what a limiter allows. */
  async importAndRush(place: { on: number; product: number }): Promise<void> {
    await this.read(place);
    this.import([this.idOf(place.product)]);
    await this.wait(STALE_MS.import + 2 * HANG_MS);
    for (const id of this.otherIds.slice(-RUSH_SIZE)) this.request(place.on, (shop) => shop.getProduct(id));
    await this.read(place);
  }

  async importShelf({ from, count }: { from: number; count: number }): Promise<void> {
    for (let product = from; product < from + count; product++) {
      const watch = { on: product % INSTANCES, product, isSteady: false };
      await this.read(watch);
      await this.importOne(watch);
      if (this.calls.at(-1)!.ms > 10) await this.wait(SHELF_GAP_MS);
    }
  }

  override async hang(ms: number): Promise<void> {
    await this.untilUpdatesHaveSpread();
    super.hang(ms);
  }

  override async loseData(): Promise<void> {
    await this.untilUpdatesHaveSpread();
    super.loseData();
  }

  /** Reads the row for as long as it is old, and once its budget is spent asks whoever may still have it. */
  private async watch({ on, product, isSteady }: Watch, by: keyof typeof STALE_MS): Promise<void> {
    const [id, from] = [this.idOf(product), this.world.now];
    const newest = this.rows.of(id).at(-1)!;
    const isOld = async (turn: number): Promise<boolean> => {
      const read = this.request(turn, (shop) => shop.getProduct(id));
      await this.world.ended(read);
      return (this.rows.matching(id, read.value, read.ended)?.began ?? 0) < newest.began;
    };
    const shares = isSteady ? STEADY_GLANCES : GLANCES[by];
    const suspects = new Set(by === "update" ? [0, 1, 2, 3] : [on % INSTANCES]);
    for (const [index, share] of shares.slice(0, -1).entries()) {
      const turn = (isSteady ? on : on + 1 + index) % INSTANCES;
      await this.pause(from + share * STALE_MS[by]);
      if (await isOld(turn)) suspects.add(turn);
      else if (by === "import") break;
    }
    await this.pause(from + shares.at(-1)! * STALE_MS[by]);
    await Promise.all([...suspects].map(isOld));
  }

  private get lastHangEnd(): number {
    return Math.max(...this.troubles.filter(({ kind }) => kind === "outage").map(({ endedAt }) => endedAt));
  }

  private idOf(product: number): number {
    return this.saleIds[product] ?? this.otherIds[product - this.saleIds.length];
  }

  private async pause(until: number): Promise<void> {
    if (until > this.world.now) await this.world.sleepUntil(until);
  }

  private async untilUpdatesHaveSpread(): Promise<void> {
    const updates = this.callsOf("updateProduct");
    await this.world.ended(updates);
    await this.pause(Math.max(...updates.map(({ endedAt }) => endedAt + STALE_MS.update)));
  }
}
