import { isDeepStrictEqual } from "node:util";
import { about, contracts, InFull, lab, must, on, resolved } from "cachelab/spec";
import { bursts, coinciding, edges, filling, lastRemoves, stalls, strangers, turns } from "./histories";
import type { Filters } from "./histories";
import { countsAreScattered, othersAreStillForgotten } from "./measurements";
import type * as Answer from "./starter";

const FULL = 15;

function membersAreFound(scene: Filters): void {
  contracts.rejectOnlyWithCause(scene);
  for (const call of resolved(scene.calls).filter(({ functionName }) => functionName !== "add")) {
    const [{ functionName: name, value }, [filter, item]] = [call, call.args];
    about(call).must(typeof value === "boolean", "{name} gave {value}, not true or false.", { name, value });
    const held = name === "remove" ? 0 : scene.held(filter, item, call);
    about(call).must(
      value || held <= 0,
      "{item} gave false on {on} at {at} ms, though its adds outnumbered its removes by {held}: a false negative.",
      { item: new InFull(item), held },
    );
  }
}

function removesUndoAdds(scene: Filters): void {
  for (const { filter, left, emptied, lastAsks } of scene.ends) {
    for (const item of scene.itemsOf(filter)) {
      const adds = scene.callsTo("add", filter, item).length;
      const removes = scene.callsTo("remove", filter, item);
      const removed = removes.filter(({ value }) => value === true).length;
      must(
        removed === adds,
        "The adds of {item} number {adds} and its removes {removes}, of which {removed} gave true.",
        { item: new InFull(item), adds, removes: removes.length, removed },
      );
    }
    const counts = [...emptied.cells.values()];
    const couldFill = scene.callsTo("add", filter).length * filter.hashes >= FULL;
    if (couldFill && [...counts, ...left.cells.values()].includes(FULL)) continue;
    must(counts.length === 0, "All that was added has been removed, but the counters above 0 are {counts}.", {
      counts,
    });
    for (const ask of lastAsks)
      about(ask).must(
        !ask.value,
        "All that was added had been removed, yet {item} gave true on {on} at {at} ms.",
        { item: new InFull(ask.args[1]) },
      );
  }
}

function strangersChangeNothing(scene: Filters): void {
  for (const { remove, before, after } of scene.strangers) {
    const facts = { item: new InFull(remove.args[1]), value: remove.value };
    about(remove).must(
      isDeepStrictEqual(before.cells, after.cells),
      "{item} gave false, but removing it changed the counters.",
      facts,
    );
    about(remove).must(remove.value === false, "{item} gave false, but removing it gave {value}.", facts);
  }
}

function countersFitTheString(scene: Filters): void {
  for (const { filter, left } of scene.ends) {
    // A filter that the history has emptied may be deleted.
    if (left.type !== "none") contracts.isLastingString(left);
    const facts = { counters: filter.counters, most: Math.ceil(filter.counters / 2), bytes: left.bytes };
    must(
      left.bytes <= facts.most,
      "{counters} counters fit in {most} bytes, but the string has {bytes}.",
      facts,
    );
  }
}

const counting = [membersAreFound, removesUndoAdds];

export default lab<typeof Answer>(__dirname, (rule) => {
  rule(
    "what was added is found, in counters of 4 bits",
    { id: "found", readme: [1, 2], points: 2 },
    countsAreScattered,
    on([turns], membersAreFound),
    on([turns, coinciding, filling], countersFitTheString),
  );
  rule(
    "a remove undoes one add and leaves other items alone",
    { id: "remove", readme: 3, points: 3 },
    on([turns], ...counting),
  );
  rule(
    "counters that coincide go back to 0",
    { id: "coinciding", readme: 3, points: 1 },
    on([coinciding], ...counting),
  );
  rule(
    "removing an item that is not there changes nothing",
    { id: "stranger", readme: 4, points: 3 },
    on([strangers, filling], strangersChangeNothing),
    on([strangers], membersAreFound),
  );
  rule(
    "a full counter never causes a false negative",
    { id: "full", readme: 5, points: 3 },
    on([filling], ...counting),
    othersAreStillForgotten,
  );
  rule(
    "of two overlapping removes, one succeeds",
    { id: "two-removes", readme: 6, points: 2, showTimeline: true },
    on([lastRemoves], ...counting),
  );
  rule(
    "adds that overlap with other calls are not lost",
    { id: "overlap", readme: 6, points: 2 },
    on([stalls], ...counting),
    on([edges], ...counting),
    on([bursts], ...counting),
  );
});
