import { InFull, must, type LabWorld } from "cachelab/spec";
import type * as Answer from "./starter";

function badIds(id: number): unknown[] {
  const numbers = [0, -0, -id, id + 0.5, 1e-7, NaN, Infinity, 2 ** 53, 1e21];
  const prefixed = ["0", "+", "-", " ", "\n", "0x", "0b1"].map((prefix) => prefix + id);
  const suffixed = [" ", "\n", "\n1", "\0", ".", ".0", ".5", "e0", "n", "_0", ",0", " OR 1=1", "７"].map(
    (end) => id + end,
  );
  const texts = ["", "0", "７", "٧", "NaN", "Infinity", `"${id}"`, `${2 ** 53}`, `${1e16}`, "9".repeat(400)];
  const others: unknown[] = [null, undefined, true, BigInt(id), [id], [`${id}`], { id }, { toString: id }];
  return [...numbers, ...prefixed, ...suffixed, ...texts, ...others];
}

/** On a new instance, and on one that has served the id that these resemble, or whose client is blocked. */
export async function badIdsAreRefused(world: LabWorld<typeof Answer>): Promise<void> {
  const [a, b] = world.instances(2);
  const { id } = world.anyProduct();
  const before = world.eachOf(["nothing", "a block", "a request"]);
  if (before === "a block") await b.blockClient("crawler", 60);
  if (before === "a request") for (const each of [id, `${id}`]) await a.handleRequest("crawler", each);

  for (const bad of badIds(id)) {
    const shown = typeof bad === "number" ? bad : new InFull(bad);
    const { status } = Object(await a.handleRequest("crawler", bad));
    if (typeof bad === "bigint")
      must(status === 400, "The request for the BigInt {id}n gave status {status}, not 400.", { id, status });
    must(status === 400, "The request for the id {id} gave status {status}, not 400.", { id: shown, status });
    await world.sleep(2);
    // An instance that has served a request may have work of its own in the background.
    must(
      before === "a request" || world.steps(a).length === 0,
      "The request for the id {id} reached Redis or the database.",
      { id: shown },
    );
  }
  const { status } = Object(await a.handleRequest(before === "a block" ? "customer" : "crawler", id));
  must(status === 200, "After some bad ids, a valid request gave status {status}, not 200.", { status });
}
