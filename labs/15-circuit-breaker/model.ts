import { about, overlap, type CallRecord } from "cachelab/spec";
import type { BreakerOptions } from "./starter";

export const SLACK_MS = 10;

export interface Attempt extends CallRecord {
  options: BreakerOptions;
  action: { ms: number; fails: boolean; result: unknown; startedAt: number[] };
}

export const ran = ({ action }: Attempt): boolean => action.startedAt.length > 0;

/** The README's breaker, fed with one breaker's calls up to the first that was wrongly let in or refused. */
export class Model {
  state: "closed" | "open" | "half-open" = "closed";
  openedAt = 0;
  /** The first call that was wrongly let in or refused. */
  private misjudged: Attempt | undefined;
  private window = "";
  private hasProbed = false;
  private readonly counted = new Set<Attempt>();
  /** A timeout or a late result, once there has been one, is the likeliest thing to have been mishandled. */
  private suspect = 0;

  constructor(private readonly calls: Attempt[]) {
    const events = calls.flatMap((call) => [call.began, call.ended].map((moment) => ({ moment, call })));
    for (const { moment, call } of events.sort((a, b) => a.moment - b.moment)) {
      if (moment === Infinity) break;
      if (moment === call.ended) this.end(call);
      else if (!this.begin(call)) break;
    }
  }

  /** Fails if a call was wrongly let in or refused, against one of these rules of the README. */
  check(rules: number[]): void {
    const { misjudged: call, state, openedAt, failures, window } = this;
    if (!call || !rules.includes(this.suspect || this.ruleBrokenBy(call))) return;
    const values = { ...call.options, name: call.args[0], openedAt, failures, outcomes: window.length };
    const { must } = about(call);
    must(
      state !== "closed",
      "The call for {name} at {at} ms did not run its action, but its breaker should be closed. Failures in its window: {failures} of {outcomes}, with minimumCalls {minimumCalls} and failureRatio {failureRatio}.",
      values,
    );
    must(
      state === "open",
      "The call for {name} at {at} ms ran its action while the probe was still running.",
      values,
    );
    must(
      ran(call),
      "The call for {name} at {at} ms did not run its action, but should be the probe: the breaker opened at {openedAt} ms, and openMs is {openMs}.",
      values,
    );
    must(
      false,
      "The call for {name} at {at} ms ran its action, but the failure at {openedAt} ms should have opened the breaker for {openMs} ms.",
      values,
    );
  }

  private begin(call: Attempt): boolean {
    const hasRun = ran(call);
    const dueInMs = this.openedAt + call.options.openMs - call.startedAt;
    const isProbe = this.state === "open" && (Math.abs(dueInMs) <= SLACK_MS ? hasRun : dueInMs < 0);
    if (hasRun === (isProbe || this.state === "closed")) {
      if (hasRun) this.counted.add(call);
      if (isProbe) [this.state, this.hasProbed] = ["half-open", true];
      return true;
    }
    // The state may have changed with a call that was just about to end.
    const isClose = (other: Attempt): boolean =>
      other.began < call.began && overlap(other, call) && other.endedAt <= call.startedAt + SLACK_MS;
    if (![...this.counted].some(isClose)) this.misjudged = call;
    return false;
  }

  private end(call: Attempt): void {
    if (!ran(call)) return;
    if (!this.counted.delete(call)) return void (this.suspect = 7);
    const { windowSize, minimumCalls, failureRatio, timeoutMs } = call.options;
    if (call.action.ms > timeoutMs) this.suspect ||= 6;
    const hasFailed = call.state === "rejected";
    if (this.state === "closed") this.window = (this.window + (hasFailed ? "x" : ".")).slice(-windowSize);
    const { length } = this.window;
    const isUnhealthy = length >= minimumCalls && this.failures >= failureRatio * length;
    if (hasFailed && (this.state === "half-open" || isUnhealthy)) {
      [this.state, this.openedAt] = ["open", call.endedAt];
      this.counted.clear();
    } else if (this.state === "half-open") [this.state, this.window] = ["closed", ""];
  }

  private get failures(): number {
    return this.window.replaceAll(".", "").length;
  }

  private ruleBrokenBy(call: Attempt): number {
    if (this.state === "half-open") return 4;
    if (this.state === "open" && !ran(call)) return 3;
    if (this.hasProbed) return 5;
    if (this.state === "closed") return this.failures > 0 ? 2 : 1;
    return this.calls.some((other) => !ran(other) && other.began < call.began) ? 3 : 2;
  }
}
