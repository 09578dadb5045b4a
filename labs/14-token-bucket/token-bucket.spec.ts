import { about, lab, must, on, overlap, overTime } from "cachelab/spec";
import { idling, large, longOutage, NAMES, names, outages, overload, races, refills } from "./histories";
import { rests, slowest, stalls, trickle, type Buckets } from "./histories";
import { ANSWER_MS, Bucket, takesOf, type Take } from "./model";

/** Each call that has to use a bucket of this kind gives true or false, as that bucket would. */
const bucketsHold =
  (kind: Take["source"]) =>
  (scene: Buckets): void => {
    const takes = takesOf(scene);
    for (const take of takes.filter(({ source }) => (source === "shared") === (kind === "shared"))) {
      const [{ must }, { error, value }] = [about(take), take];
      must(take.state === "resolved", "The call on {on} at {at} ms rejected with {error}", { error });
      must(typeof value === "boolean", "The call on {on} at {at} ms gave {value}, not true or false.", {
        value,
      });
      if (take.source === kind) new Bucket(takes, take).check();
    }
  };
const [sharedBucketsHold, localBucketsHold] = [bucketsHold("shared"), bucketsHold("local")];

function loneCallsAreQuick({ calls }: Buckets): void {
  for (const call of calls.filter(({ ms }) => ms > ANSWER_MS)) {
    const hasCompany = calls.some((other) => other !== call && overlap(other, call));
    about(call).must(hasCompany, "The lone call on {on} at {at} ms took {ms} ms to answer.", { ms: call.ms });
  }
}

function idleBucketsLeave({ looks }: Buckets): void {
  for (const { at, isOtherBusy, contents } of looks) {
    const left = contents.find((texts) => !isOtherBusy || texts.some((text) => text.includes(NAMES[0])));
    const values = { at, name: NAMES[0], key: left?.[0] };
    must(
      !left,
      "At {at} ms {name} had been idle and full for over 60 s, but Redis still held {key}.",
      values,
    );
  }
}

function plot({ world, calls, setting }: Buckets): void {
  const [asked, granted] = [calls, calls.filter(({ value }) => value)].map((some) => {
    const times = some.map(({ startedAt }) => startedAt);
    return overTime(times, { bucketMs: 500, toMs: 4000 });
  });
  world.plot({
    kind: "line",
    title: `Your bucket under overload: capacity ${setting.capacity}, perSecond ${setting.perSecond}`,
    x: "time (s)",
    y: "calls per second",
    series: [
      { name: "asked", points: asked },
      { name: "let through", points: granted },
    ],
  });
}

export default lab(__dirname, (rule) => {
  rule(
    "a new bucket gives capacity tokens, then refuses",
    { id: "new", readme: [1, 5], points: 1 },
    on([names], sharedBucketsHold),
    on([names, refills, rests, overload], loneCallsAreQuick),
  );
  rule(
    "tokens come back at perSecond, fractions included",
    { id: "refill", readme: 2, points: 2 },
    on([refills], sharedBucketsHold),
    on([overload], plot, sharedBucketsHold),
    on([large], sharedBucketsHold),
    on([trickle], sharedBucketsHold),
  );
  rule(
    "an idle bucket fills to capacity and no further",
    { id: "ceiling", readme: 2, points: 1 },
    on([rests], sharedBucketsHold),
  );
  rule(
    "instances share the tokens, however their steps interleave",
    { id: "shared", readme: 3, points: 3 },
    on([races], sharedBucketsHold),
  );
  rule(
    "a stalled call creates no tokens, and loses none",
    { id: "stall", readme: 4, points: 1 },
    on([stalls], sharedBucketsHold),
  );
  rule(
    "an idle bucket leaves Redis, but not before it is full",
    { id: "idle", readme: 6, points: 1 },
    on([idling], sharedBucketsHold, idleBucketsLeave),
    on([slowest], sharedBucketsHold),
  );
  rule(
    "without Redis, each instance keeps to its share",
    { id: "local", readme: 7, points: 2 },
    on([outages, names, longOutage], localBucketsHold),
  );
  rule(
    "when Redis is back, the bucket is shared again",
    { id: "recovery", readme: 8, points: 1 },
    on([outages], sharedBucketsHold),
    on([longOutage], sharedBucketsHold),
  );
});
