import { about, contracts, lab, must, on, touch, Violation } from "cachelab/spec";
import { heldUp, lifetimes, mixed, races, refusals, repeats, stalls, type Cache } from "./histories";
import { Model } from "./model";

const PATIENCE_MS = 100;
const inTurn = [lifetimes, refusals, repeats, mixed];

/** Every lookUp gives what the model allows, as far as these rules of the README go. */
const obeys =
  (...rules: number[]) =>
  (cache: Cache) => {
    contracts.rejectOnlyWithCause(cache);
    for (const model of cache.ids.map((id) => new Model(cache, id))) {
      try {
        model.check();
      } catch (error) {
        if (!(error instanceof Violation) || !model.rule || rules.includes(model.rule)) throw error;
      }
    }
  };

function nothingQueries({ world }: Cache): void {
  must(world.db.log.length === 0, "The cache queried the database.");
}

/** A stalled instance takes no steps, so in this time there was no conflict to back off from. */
function nobodyWaitsForAStall({ calls, troubles }: Cache): void {
  for (const call of calls.filter(({ ms }) => ms > PATIENCE_MS)) {
    const stall = troubles.find(
      (each) => each.startedAt <= call.startedAt && call.startedAt + PATIENCE_MS < each.endedAt,
    );
    about(call).must(
      !stall || troubles.some((each) => each.instance === call.instance && touch(each, call)),
      "While {stalled} was stalled, the call of {name} on {on} at {at} ms took {ms} ms.",
      { stalled: stall?.instance, name: call.functionName, ms: call.ms },
    );
  }
}

export default lab(__dirname, (rule) => {
  rule(
    "a filled row is given on any instance for 600 s, with no query",
    { id: "lifetime", readme: 1, points: 2 },
    on(inTurn, obeys(1), nothingQueries),
  );
  rule(
    "a fill replaces an older row, and never a newer one",
    { id: "newer-wins", readme: 2, points: 2 },
    on([mixed, ...inTurn], obeys(2)),
  );
  rule(
    "an invalidation keeps older rows out for 60 s, and lets its own version in",
    { id: "invalidation", readme: 3, points: 3, showTimeline: true },
    on([refusals, ...inTurn], obeys(3)),
  );
  rule(
    "a late invalidation undoes nothing",
    { id: "late-invalidation", readme: 4, points: 2 },
    on([repeats, ...inTurn], obeys(4)),
  );
  rule(
    "no order of two calls lets an older version win",
    { id: "races", readme: 5, points: 3 },
    on([races], obeys(1, 2, 3, 4)),
    on([heldUp], obeys(1, 2, 3, 4)),
  );
  rule(
    "a stalled call holds nobody up, and does no harm when it carries on",
    { id: "stall", readme: 5, points: 2 },
    on([stalls], nobodyWaitsForAStall, obeys(1, 2, 3, 4)),
  );
  rule(
    "every key has a TTL after every step",
    { id: "ttl", readme: 6, points: 1 },
    on([...inTurn, races, heldUp, stalls], contracts.everyKeyHasATtl, obeys()),
  );
});
