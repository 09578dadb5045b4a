import { isDeepStrictEqual } from "node:util";
import { about, lab, on } from "cachelab/spec";
import { cycle, large, lookalikes, neighbours, openings, recoveries, relapses } from "./histories";
import { results, stragglers, timeouts, windows, type Services } from "./histories";
import { Model, SLACK_MS, type Attempt } from "./model";

const all = [results, windows, large, openings, recoveries, relapses, timeouts, stragglers];

const callsOf = ({ breakers }: Services, hasRun: boolean): Attempt[] =>
  [...breakers.values()].flat().filter(({ action }) => action.startedAt.length > 0 === hasRun);

/** Calls are let in and refused as the model's are, as far as these rules of the README go. */
const obeys =
  (...rules: number[]) =>
  ({ breakers }: Services) => {
    for (const { breach } of Array.from(breakers.values(), (calls) => new Model(calls)))
      if (breach && rules.includes(breach.rule)) breach.report();
  };

function resultsArePassedOn(services: Services): void {
  for (const call of callsOf(services, true)) {
    const { ms, fails, result, startedAt } = call.action;
    const { must } = about(call);
    must(startedAt.length === 1, "The call at {at} ms ran its action {runs} times.", {
      runs: startedAt.length,
    });
    if (ms >= call.options.timeoutMs - SLACK_MS) continue;
    const { state, value, error } = call;
    const isOwnError =
      !(result instanceof Error) || (error?.name === result.name && error.message === result.message);
    const isOwnValue =
      result instanceof Error ? String(value) === String(result) : isDeepStrictEqual(value, result);
    if (state === "rejected")
      must(
        fails && isOwnError,
        "The call at {at} ms rejected with {error}, which its action had not thrown.",
        { error },
      );
    else
      must(!fails && isOwnValue, "The call at {at} ms gave {value}, which its action had not returned.", {
        value,
      });
    must(Math.abs(call.ms - ms) <= SLACK_MS, "The call at {at} ms took {took} ms, and its action {ms} ms.", {
      took: call.ms,
      ms,
    });
  }
}

function refusalsAreImmediate(services: Services): void {
  for (const call of callsOf(services, false))
    about(call).must(
      call.state === "rejected" && call.ms <= SLACK_MS,
      "The call at {at} ms neither ran its action nor rejected at once.",
    );
}

function slowActionsTimeOut(services: Services): void {
  for (const call of callsOf(services, true)) {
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
    on([...all, neighbours], obeys(1), resultsArePassedOn),
  );
  rule(
    "it opens when enough of the latest calls have failed, and no sooner",
    { id: "window", readme: 2, points: 2 },
    on([windows, ...all], obeys(2)),
    on([large, cycle], obeys(1, 2)),
  );
  rule(
    "an open breaker refuses every call for openMs",
    { id: "open", readme: 3, points: 1 },
    on([openings, ...all], obeys(3), refusalsAreImmediate),
    on([openings], obeys(1)),
  );
  rule(
    "a half-open breaker lets one probe through",
    { id: "one-probe", readme: 4, points: 2, showTimeline: true },
    on([cycle], obeys(1, 2, 3, 4)),
    on([openings, ...all], obeys(4)),
  );
  rule(
    "the probe closes the breaker, or opens it again",
    { id: "after-probe", readme: 5, points: 2 },
    on([recoveries, ...all], obeys(5)),
    on([relapses, cycle], obeys(1, 2, 3, 5)),
  );
  rule(
    "an action that outlasts timeoutMs is one failure",
    { id: "timeout", readme: 6, points: 2 },
    on([timeouts, ...all], slowActionsTimeOut, obeys(1, 6)),
  );
  rule(
    "a call from before the opening changes nothing",
    { id: "late-result", readme: 7, points: 3 },
    on([stragglers, ...all], obeys(7)),
    on([stragglers, cycle], obeys(1, 2)),
  );
  rule(
    "each name has its own breaker, with or without Redis",
    { id: "names", readme: 8, points: 1 },
    on([neighbours], obeys(1, 2, 3, 4, 5, 6, 7), refusalsAreImmediate),
    on([lookalikes], obeys(1, 2, 3)),
  );
});
