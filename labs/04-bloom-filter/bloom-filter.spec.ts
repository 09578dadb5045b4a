import { contracts, lab, must, on, type LabWorld } from "cachelab/spec";
import { addedItemsAreFound, askingAddsNothing, bitsAreInTheBitmap } from "./answers";
import { callsTakeThreeTrips, failuresReject } from "./answers";
import { failures, largest, MOST_ITEMS, races, turns } from "./histories";
import { bitsAreScattered, everyBitCounts } from "./measurements";
import { falsePositivesAreRare, lookalikesAreToldApart } from "./measurements";
import type * as Answer from "./starter";

async function plansFollowTheFormulas(world: LabWorld<typeof Answer>): Promise<void> {
  const a = world.instance();
  for (const rate of [0.01, 0.75, 0.6, 0.37, 0.125, 0.014, 0.0001, 0.000_004, 1e-8]) {
    for (const capacity of [1000, 1025, 654_321, 100_000_000]) {
      const size = await a.planFilter(capacity, rate);
      const bits = (-capacity * Math.log(rate)) / Math.LN2 ** 2;
      const best = [bits, size?.bits].map((each) => (each / capacity) * Math.LN2);
      const facts = { capacity, rate: String(rate), size, bits: Math.round(bits), best: +best[0].toFixed(1) };
      must(
        Number.isInteger(size?.bits) && Number.isInteger(size?.hashes),
        "planFilter({capacity}, {rate}) gave {size}. Both bits and hashes must be whole numbers.",
        facts,
      );
      must(
        Math.abs(size.bits / bits - 1) <= 0.02,
        "planFilter({capacity}, {rate}) gave {size}. It needs about {bits} bits.",
        facts,
      );
      must(
        size.hashes >= 1 && best.some((each) => Math.abs(size.hashes - each) <= 1),
        "planFilter({capacity}, {rate}) gave {size}. The number of hashes should be {best} rounded up or down, and at least 1.",
        facts,
      );
    }
  }
}

export default lab<typeof Answer>(__dirname, (rule) => {
  rule("planFilter follows the formulas", { id: "plan", readme: 1, points: 2 }, plansFollowTheFormulas);
  rule(
    "what was added is found on every instance, and asking adds nothing",
    { id: "found", readme: 2, points: 3 },
    on([turns, largest], addedItemsAreFound, askingAddsNothing),
  );
  rule(
    "an item sets its bits across the whole bitmap, and no further",
    { id: "bitmap", readme: 3, points: 2 },
    on([largest, turns, races], bitsAreInTheBitmap),
    on([largest], ({ stored }) =>
      stored.forEach((bitmap, { bits, hashes }) =>
        contracts.cellsAreScattered(bitmap, bits, hashes, MOST_ITEMS),
      ),
    ),
    bitsAreScattered,
  );
  rule(
    "false positives are as rare as the formula says",
    { id: "false-positives", readme: 4, points: 3 },
    falsePositivesAreRare,
    lookalikesAreToldApart,
    everyBitCounts,
  );
  rule(
    "adds that overlap lose nothing",
    { id: "overlap", readme: 5, points: 1 },
    on([races], addedItemsAreFound, askingAddsNothing),
  );
  rule(
    "a call takes at most 3 round trips",
    { id: "round-trips", readme: 6, points: 2 },
    on([largest, turns], callsTakeThreeTrips),
    on([largest], addedItemsAreFound),
  );
  rule(
    "a failed command rejects the call",
    { id: "failure", readme: 7, points: 2 },
    on([failures], failuresReject, addedItemsAreFound),
  );
});
