import { about, contracts, InFull, lab, must, on, overlap, resolved, type StoredKey } from "cachelab/spec";
import { crashes, setting, YEAR_S, type Cache, type Write } from "./histories";
import { livesInRange, setBatch, spreadEvenly, type Range } from "./lifetimes";
import type * as Answer from "./starter";

// Ranges so short that rounding the wrong way passes an end in about every other call.
const SHORT_RANGES: Range[] = [
  [1, 0.9, 24],
  [1, 0, 24],
  [3, 0.3, 8],
  [1, 1, 8],
];

// From the narrowest range that counts to the widest, with small ratios and large. The last gets a close look.
const RANGES_FOR_ONE: Range[] = [
  [300, 1, 20],
  [7 * 86_400, 1, 20],
  [86_400, 0.015, 20],
  [3600, 0.1, 20],
  [600, 0.5, 240],
];
const RANGES_FOR_SEVERAL: Range[] = [
  [38_400, 1 / 128, 20],
  [YEAR_S, 0.000_01, 20],
  [400, 0.75, 20],
  [18_000, 1, 100],
];

/** What each call's key held as it resolved, and the calls that ran beside it, any of which may have come last. */
function outcomes(cache: Cache): { call: Write; held: StoredKey | undefined; writers: Write[] }[] {
  return resolved(cache.calls).map((call) => ({
    call,
    held: cache.keys.during(call.args[0], call).at(-1),
    writers: cache.calls.filter((other) => other.args[0] === call.args[0] && overlap(other, call)),
  }));
}

function keysExist(cache: Cache): void {
  contracts.rejectOnlyWithCause(cache);
  for (const { call, held } of outcomes(cache)) {
    const [[key], isThere] = [call.args, held?.type === "string"];
    about(call).must(isThere, "{key} held no string when the call on {on} at {at} ms resolved.", { key });
  }
}

function valuesAreStored(cache: Cache): void {
  for (const { call, held, writers } of outcomes(cache)) {
    const [key, value] = call.args;
    about(call).must(
      writers.some(({ args }) => args[1] === held!.text),
      "When the call on {on} at {at} ms resolved, {key} held {held}, not {value}.",
      { key, held: new InFull(held!.text), value: new InFull(value) },
    );
  }
}

function lifetimesAreInRange(cache: Cache): void {
  for (const { call, held, writers } of outcomes(cache))
    if (held && held.expiresAt < Infinity) livesInRange(call, held.expiresAt, writers);
}

function keysAlwaysHaveATtl(cache: Cache): void {
  for (const call of cache.calls) {
    const [key] = call.args;
    const changes = cache.keys
      .changesOf(key)
      .filter(({ moment, at }) => moment > call.began && at < cache.reachOf(call).endedAt);
    const bare = changes.find(({ after }) => after?.expiresAt === Infinity);
    must(!bare, "At {at} ms {key} had no TTL. A crash there would leave it for ever.", { key, at: bare?.at });
  }
}

export default lab<typeof Answer>(__dirname, (rule) => {
  rule(
    "the key gets the value, replacing any old value and TTL",
    { id: "value", readme: 1, points: 2 },
    on([setting, crashes], keysExist, valuesAreStored),
  );
  rule(
    "every lifetime is between baseSeconds and baseSeconds × (1 + ratio)",
    { id: "range", readme: 2, points: 2 },
    on([setting, crashes], lifetimesAreInRange),
    async (world) => {
      const servers = world.instances(1);
      // Off the whole second, where a deadline rounded to seconds would look right.
      await world.sleep(500);
      for (const range of SHORT_RANGES)
        for (const [call, expiresAt] of await setBatch(world, servers, range)) livesInRange(call, expiresAt);
    },
  );
  rule("keys set together on one instance spread evenly", { id: "spread", readme: 3, points: 2 }, (world) =>
    spreadEvenly(world, 1, RANGES_FOR_ONE),
  );
  rule(
    "keys set together on several instances spread evenly",
    { id: "spread-shared", readme: 3, points: 2 },
    (world) => spreadEvenly(world, 4, RANGES_FOR_SEVERAL),
  );
  rule(
    "the key never exists without a TTL, even after a crash",
    { id: "always-ttl", readme: 4, points: 2 },
    on([crashes, setting], keysAlwaysHaveATtl),
    on([crashes], keysExist),
  );
});
