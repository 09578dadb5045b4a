import { about, contracts, lab, must, on, touch } from "cachelab/spec";
import { crowds, lifetimes, mixed, races, refusals, repeats, replacements } from "./histories";
import { slowLookUps, stalls, type Cache } from "./histories";

const PATIENCE_MS = 100;
const inTurn = [lifetimes, replacements, refusals, repeats, mixed];

/** Every lookUp gives what the model allows, as far as these rules of the README go. */
const obeys =
  (...rules: number[]) =>
  (cache: Cache) => {
    contracts.rejectOnlyWithCause(cache);
    for (const { rule, report } of cache.breaches) if (rule === undefined || rules.includes(rule)) report();
  };

function nothingQueries({ world }: Cache): void {
  must(world.db.log.length === 0, "The cache queried the database.");
}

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
    on([mixed], obeys(1)),
  );
  rule(
    "a fill replaces an older row, and never a newer one",
    { id: "newer-wins", readme: 2, points: 2 },
    on([replacements, ...inTurn], obeys(2)),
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
    on([crowds], obeys(1, 2, 3, 4)),
  );
  rule(
    "a stalled call holds nobody up, and does no harm when it carries on",
    { id: "stall", readme: 5, points: 2 },
    on([stalls], nobodyWaitsForAStall, obeys(1, 2, 3, 4)),
    on([slowLookUps], nobodyWaitsForAStall, obeys(1, 2, 3, 4)),
  );
  rule(
    "every key has a TTL after every step",
    { id: "ttl", readme: 6, points: 1 },
    on([...inTurn, races, crowds, stalls], contracts.everyKeyHasATtl, obeys()),
  );
});
