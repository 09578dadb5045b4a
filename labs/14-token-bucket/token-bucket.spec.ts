import { about, lab, must, on, overlap, overTime } from "cachelab/spec";
import { bursts, fresh, idling, large, localNames, NAMES, names, outages, overload } from "./histories";
import { races, recoveries, refills, rests, stalls, type Buckets } from "./histories";
import { Bucket, type Take } from "./model";

const ANSWER_MS = 50;

/** Each call gives true or false, as its bucket would. */
function bucketsHold({ takes }: Buckets): void {
  for (const take of takes) {
    about(take).must(take.state === "resolved", "The call on {on} at {at} ms rejected with {error}", {
      error: take.error,
    });
    about(take).must(
      typeof take.value === "boolean",
      "The call on {on} at {at} ms gave {value}, not true or false.",
      { value: take.value },
    );
    if (take.source !== "either") new Bucket(takes, take).check();
  }
}

function loneCallsAreQuick({ takes }: Buckets): void {
  for (const take of takes.filter(({ ms }) => ms > ANSWER_MS)) {
    about(take).must(
      takes.some((other) => other !== take && overlap(other, take)),
      "The lone call on {on} at {at} ms took {ms} ms to answer.",
      { ms: take.ms },
    );
  }
}

function idleBucketsLeave({ looks }: Buckets): void {
  for (const { at, isOtherBusy, contents } of looks) {
    const left = contents.find((texts) => !isOtherBusy || texts.some((text) => text.includes(NAMES[0])));
    must(!left, "At {at} ms {name} had been idle and full for over 60 s, but Redis still held {key}.", {
      at,
      name: NAMES[0],
      key: left?.[0],
    });
  }
}

function plot({ world, takes, setting }: Buckets): void {
  const rate = (some: Take[]): [number, number][] =>
    overTime(
      some.map(({ startedAt }) => startedAt),
      { bucketMs: 500, toMs: 5000 },
    );
  world.plot({
    kind: "line",
    title: `Your bucket under overload: capacity ${setting.capacity}, perSecond ${setting.perSecond}`,
    x: "time (s)",
    y: "calls per second",
    series: [
      { name: "asked", points: rate(takes) },
      { name: "let through", points: rate(takes.filter(({ value }) => value)) },
    ],
  });
}

export default lab(__dirname, (rule) => {
  rule(
    "a new bucket gives capacity tokens, then refuses",
    { id: "new", readme: [1, 5], points: 1 },
    on([fresh], bucketsHold),
    on([names], bucketsHold),
    on([fresh, refills, rests, overload], loneCallsAreQuick),
  );
  rule(
    "tokens come back at perSecond, fractions included",
    { id: "refill", readme: 2, points: 2 },
    on([refills], bucketsHold),
    on([overload], plot, bucketsHold),
    on([large], bucketsHold),
  );
  rule(
    "an idle bucket fills to capacity and no further",
    { id: "ceiling", readme: 2, points: 1 },
    on([rests], bucketsHold),
  );
  rule(
    "instances share the tokens, however their steps interleave",
    { id: "shared", readme: 3, points: 3 },
    on([races], bucketsHold),
    on([bursts], bucketsHold),
  );
  rule(
    "a stalled call creates no tokens, and loses none",
    { id: "stall", readme: 4, points: 1 },
    on([stalls], bucketsHold),
  );
  rule(
    "an idle bucket leaves Redis, but not before it is full",
    { id: "idle", readme: 6, points: 1 },
    on([idling], bucketsHold, idleBucketsLeave),
  );
  rule(
    "without Redis, each instance keeps to its share",
    { id: "local", readme: 7, points: 2 },
    on([outages], bucketsHold),
    on([localNames], bucketsHold, loneCallsAreQuick),
  );
  rule(
    "when Redis is back, the bucket is shared again",
    { id: "recovery", readme: 8, points: 1 },
    on([recoveries], bucketsHold),
  );
});
