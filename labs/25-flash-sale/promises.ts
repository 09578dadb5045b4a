// The rules that hold in every scene and history.
import { about, must, resolved, touch, within, type Changes } from "cachelab/spec";
import type { Sale } from "./sale";
import { STALE_MS, stalenessOfReads, stalest, type Staleness } from "./staleness";

const ALLOWED_QUERIES = /^(getProducts?|listProductIds|updateProduct|getStock|takeStock)$/;

export function answersAreRight(sale: Sale): void {
  const forbidden = sale.world.db.log.find(({ name }) => !ALLOWED_QUERIES.test(name));
  must(!forbidden, "db.{name} is not one of this lab's queries.", { name: forbidden?.name });
  for (const read of resolved(sale.callsOf("getProduct"))) {
    const id = read.args[0] as number;
    about(read).must(
      sale.rows.matching(id, read.value, read.ended),
      "The read of product {id} on {on} at {at} ms gave {given}, and the database has {row}.",
      { id, given: read.value, row: sale.rows.at(id, read.ended).row },
    );
  }
  for (const update of resolved(sale.callsOf("updateProduct"))) {
    const [id, changes] = update.args as [number, Changes];
    const versions = sale.rows.of(id).filter(({ began }) => within(began, update));
    about(update).must(
      versions.some(({ row }) =>
        Object.entries(changes).every(([name, value]) => row![name as keyof Changes] === value),
      ),
      "updateProduct on {on} at {at} ms resolved without having written {changes} to the database.",
      { changes },
    );
  }
}

export function rowsAreFresh(sale: Sale, after?: Staleness["by"]): void {
  const worst = stalest(stalenessOfReads(sale).filter(({ by }) => by === (after ?? by)));
  if (!worst) return;
  about(worst.call).must(
    worst.ms <= STALE_MS[worst.by],
    worst.by === "update"
      ? "At {at} ms {on} gave an old row of product {id}, {ms} ms after an update had replaced it. The budget is 2,000."
      : "At {at} ms {on} gave an old row of product {id}, {ms} ms after the row had changed. The budget is 10,000.",
    { id: worst.call.args[0], ms: worst.ms },
  );
}

/** Read it 1 s after the last request. */
export function stockAddsUp(sale: Sale): void {
  const hangs = sale.troubles.filter(({ kind }) => kind === "outage");
  for (const [id, units] of sale.stock) {
    const buys = sale.callsOf("buy").filter(({ args }) => args[0] === id);
    for (const buy of resolved(buys)) {
      const { value } = buy;
      about(buy).must(typeof value === "boolean", "buy on {on} at {at} ms gave {value}, not true or false.", {
        value,
      });
      // A buy that fails may hold a unit until it can give it back.
      const takers = buys.filter((each) =>
        each.state === "resolved"
          ? each.value && each.began < buy.ended
          : [buy, ...hangs].some((period) => touch(sale.reachOf(each), period)),
      );
      about(buy).must(
        value || takers.length >= units,
        "The buyer of product {id} on {on} at {at} ms was told that none was left, though at most {sold} of its {units} units had been sold.",
        { id, sold: takers.length, units },
      );
    }
    const sold = buys.filter(({ value }) => value).length;
    const taken = units - sale.world.db.direct.getStock(id);
    must(
      sold === taken,
      "Of the buys of product {id}, {sold} gave true, but its stock fell by {taken}, from {units}.",
      { id, sold, taken, units },
    );
    const buyers = buys.filter((buy) => !sale.troublesDuring(buy).some(({ causesErrors }) => causesErrors));
    must(
      buyers.length <= units || sold === units,
      "Product {id} had more buyers than units, but only {sold} of {units} were sold.",
      { id, sold, units },
    );
  }
}
