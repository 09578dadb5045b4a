import { isDeepStrictEqual } from "node:util";
import { about, lab, on } from "cachelab/spec";
import { cycle, extremes, neighbours, recoveries, stragglers, timeouts, vigils, windows } from "./histories";
import type { Services } from "./histories";
import { Model, ran, SLACK_MS, type Attempt } from "./model";

const all = [windows, extremes, recoveries, timeouts, stragglers];

const callsOf = ({ breakers }: Services): Attempt[] => [...breakers.values()].flat();

/** Calls are let in and refused as the model's are, as far as these rules of the README go. */
const obeys =
  (...rules: number[]) =>
  ({ breakers }: Services) =>
    breakers.forEach((calls) => new Model(calls).check(rules));

const isReturned = (value: unknown, result: unknown): boolean =>
  result instanceof Error ? String(value) === String(result) : isDeepStrictEqual(value, result);

/** The sandbox reports anything but an Error as a "Thrown value", with its text or JSON in the message. */
function isThrown({ name, message }: Error, result: unknown): boolean {
  if (result instanceof Error) return name === result.name && message === result.message;
  const text = typeof result === "string" ? result : JSON.stringify(result);
  return name === "Thrown value" && (result === undefined ? message.includes("undefined") : message === text);
}

function resultsArePassedOn(services: Services): void {
  for (const call of callsOf(services).filter(ran)) {
    const { state, value, error, ms: took } = call;
    const { ms, fails, result, startedAt } = call.action;
    const [{ must }, runs] = [about(call), startedAt.length];
    must(runs === 1, "The call at {at} ms ran its action {runs} times.", { runs });
    if (ms >= call.options.timeoutMs - SLACK_MS) continue;
    const isOwn = error ? isThrown(error, result) : isReturned(value, result);
    if (state === "rejected")
      must(fails && isOwn, "The call at {at} ms rejected with {error}, which its action had not thrown.", {
        error,
      });
    else
      must(!fails && isOwn, "The call at {at} ms gave {value}, which its action had not returned.", {
        value,
      });
    const isOnTime = Math.abs(took - ms) <= SLACK_MS;
    must(isOnTime, "The call at {at} ms took {took} ms, and its action {ms} ms.", { took, ms });
  }
}

function refusalsAreImmediate(services: Services): void {
  for (const call of callsOf(services).filter((each) => !ran(each)))
    about(call).must(
      call.state === "rejected" && call.ms <= SLACK_MS,
      "The call at {at} ms neither ran its action nor rejected at once.",
    );
}

function slowActionsTimeOut(services: Services): void {
  for (const call of callsOf(services).filter(ran)) {
    const { timeoutMs } = call.options;
    about(call).must(
      call.action.ms <= timeoutMs + SLACK_MS ||
        (call.state === "rejected" && Math.abs(call.ms - timeoutMs) <= SLACK_MS),
      "The action of the call at {at} ms outlasted timeoutMs, so the call should reject after {timeoutMs} ms. It ended after {took} ms, with {result}.",
      { timeoutMs, took: call.ms, result: call.error ?? call.value },
    );
  }
}

// A rule about a later state also asks, in `cycle`, that the breaker can get there.
export default lab(__dirname, (rule) => {
  rule(
    "a closed breaker runs each action and passes on its result",
    { id: "closed", readme: 1, points: 1 },
    on([extremes, ...all, neighbours], obeys(1), resultsArePassedOn),
  );
  rule(
    "it opens when enough of the latest calls have failed, and no sooner",
    { id: "window", readme: 2, points: 2 },
    on([windows, ...all], obeys(2)),
    on([cycle], obeys(1, 2)),
  );
  rule(
    "an open breaker refuses every call for openMs",
    { id: "open", readme: 3, points: 1 },
    on([recoveries, ...all], obeys(3), refusalsAreImmediate),
    on([cycle], obeys(1, 2, 3)),
  );
  rule(
    "a half-open breaker lets one probe through",
    { id: "one-probe", readme: 4, points: 2, showTimeline: true },
    on([cycle], obeys(1, 2, 3, 4)),
    on([recoveries, ...all], obeys(4)),
    on([vigils], obeys(4)),
  );
  rule(
    "the probe closes the breaker, or opens it again",
    { id: "after-probe", readme: 5, points: 2 },
    on([recoveries, ...all], obeys(5)),
    on([cycle], obeys(1, 2, 3, 5)),
  );
  rule(
    "an action that outlasts timeoutMs is one failure",
    { id: "timeout", readme: 6, points: 2 },
    on([timeouts, ...all], slowActionsTimeOut, obeys(6)),
    on([cycle], obeys(1, 2)),
  );
  rule(
    "a call from before the opening changes nothing",
    { id: "late-result", readme: 7, points: 3 },
    on([stragglers, ...all], obeys(7)),
    on([cycle], obeys(1, 2)),
  );
  rule(
    "each name has its own breaker, with or without Redis",
    { id: "names", readme: 8, points: 1 },
    on([neighbours], obeys(1, 2, 3, 4, 5, 6, 7), refusalsAreImmediate, slowActionsTimeOut),
  );
});
