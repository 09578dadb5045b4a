import { lab, must, on } from "cachelab/spec";
import { keepsBudgets } from "./budgets";
import { buys, imports, leftovers, shelves, updates } from "./histories";
import { answersAreRight, rowsAreFresh, stockAddsUp } from "./promises";
import { Sale } from "./sale";
import type * as Answer from "./starter";

const importsShow = (sale: Sale): void => rowsAreFresh(sale, "import");
const updatesShow = (sale: Sale): void => rowsAreFresh(sale, "update");

export default lab<typeof Answer>(__dirname, (rule) => {
  rule(
    "a quiet day: imports show in time",
    { id: "quiet-day", readme: [1, 3], points: 1 },
    async (world) => {
      const sale = await new Sale(world).open();
      const ids = [...sale.saleIds.slice(0, 2), ...sale.otherIds.slice(0, 3)];

      const traffic = sale.customers(ids, 8, 24);
      for (const waitMs of [700, 11_500]) {
        await world.sleep(waitMs);
        sale.import(ids);
      }
      await traffic;

      keepsBudgets(sale);
    },
    on([shelves], answersAreRight, importsShow),
    on([imports, updates], answersAreRight, importsShow),
  );

  rule("the doors open on an empty cache", { id: "doors-open", readme: [1, 3], points: 2 }, async (world) => {
    const sale = await new Sale(world).open();
    sale.loseData();
    await world.sleep(11_000);

    await sale.customers([sale.saleIds[0]], 30_000, 0.01);

    keepsBudgets(sale);
  });

  rule(
    "the long queue: the whole sale is read while its entries expire",
    { id: "long-queue", readme: [1, 3], points: 3 },
    async (world) => {
      const sale = await new Sale(world).open();
      sale.import(sale.saleIds);

      await sale.customers(sale.saleIds, 120, 11);

      keepsBudgets(sale);
    },
  );

  rule(
    "the attack: absent ids, never the same twice",
    { id: "attack", readme: [1, 3], points: 2 },
    async (world) => {
      const sale = await new Sale(world).open();

      await Promise.all([
        sale.attack(150, 3),
        sale.customers(sale.saleIds.slice(0, 3), 30, 3),
        sale.customers(sale.otherIds, 8, 3),
      ]);

      keepsBudgets(sale);
    },
  );

  rule(
    "the price cut overtakes a slow read",
    { id: "price-cut", readme: [1, 2, 3], points: 3 },
    async (world) => {
      const sale = await new Sale(world).open();
      const [id] = sale.saleIds;
      const cutPrice = (turn: number): Promise<unknown> =>
        sale.request(turn, (shop) => shop.updateProduct(id, { price: world.db.row(id)!.price - 1 }));
      const traffic = sale.customers([id], 60, 5.5);
      await world.sleep(300);

      await cutPrice(0);
      let isLoading = false;
      world.faults.query({
        only: ({ args, isWrite }) => !isWrite && args.flat().includes(id) && (isLoading = true),
        times: 1,
        replyDelayMs: 100,
      });
      await world.until(() => isLoading, 2100);
      await cutPrice(1);
      await traffic;

      keepsBudgets(sale);
    },
    on([updates, imports, buys], answersAreRight, updatesShow),
    on([leftovers], answersAreRight, updatesShow),
  );

  rule(
    "the last units are sold, and no more",
    { id: "last-units", readme: [2, 3], points: 3 },
    async (world) => {
      const units = world.random.int(15, 20);
      const sale = await new Sale(world).open(units, units);
      const [id, inStockId] = sale.saleIds;
      const upset = world.eachOf([() => {}, () => sale.loseData(), () => sale.hang(10_000)]);

      const traffic = world.traffic({
        perSecond: 200,
        seconds: 0.75,
        request: (turn) => sale.request(turn, (shop) => shop.buy(id)),
      });
      await world.sleep(42);
      upset();
      await traffic;
      await world.sleep(1000);

      stockAddsUp(sale);
      keepsBudgets(sale);
      must(
        (await sale.request(0, (shop) => shop.buy(inStockId))) === true,
        "Once product {id} had sold out, a buyer of product {inStockId} did not get one of its {units} units.",
        { id, inStockId, units },
      );
    },
    on([buys], answersAreRight, stockAddsUp),
  );

  rule(
    "the worst hour: Redis hangs under attack, and comes back empty",
    { id: "worst-hour", readme: [1, 3], points: 4 },
    async (world) => {
      const sale = await new Sale(world).open();
      const traffic: Promise<unknown>[] = [sale.customers(sale.saleIds.slice(0, 3), 200, 7)];
      await world.sleep(500);

      sale.hang(3000);
      traffic.push(
        sale.attack(60, 3),
        sale.bots((index) => sale.otherIds[index], 80, 3),
      );
      await world.sleep(3000);
      sale.loseData();
      await world.sleep(1500);
      await Promise.all([...traffic, sale.customers(sale.otherIds.toReversed(), 8, 2)]);

      keepsBudgets(sale, { plotAll: true });
    },
  );
});
