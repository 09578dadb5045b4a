// Mistake: a call that began in the millisecond of the opening is taken for a new one.
// Fails: late-result
// Reason: The call for {name} at {at} ms ran its action, but the failure at {openedAt} ms should have opened the breaker for {openMs} ms.
import type { Env } from "cachelab";

export interface BreakerOptions {
  /** How many of the latest outcomes count. */
  windowSize: number;
  /** With fewer outcomes than this, the breaker stays closed. */
  minimumCalls: number;
  /** The share of failures that opens it, above 0 and up to 1. */
  failureRatio: number;
  /** How long it refuses calls before it lets a probe through. */
  openMs: number;
  /** An action that takes longer has failed. */
  timeoutMs: number;
}

interface Breaker {
  state: "closed" | "open" | "half-open";
  /** True for a failure, oldest first. */
  outcomes: boolean[];
  openedAt: number;
  /** Lets a call tell that the breaker has opened since it began, even if it has closed again. */
  openings: number;
}

const breakers = new Map<string, Breaker>();

function open(breaker: Breaker): void {
  breaker.state = "open";
  breaker.openedAt = Date.now();
  breaker.outcomes = [];
  breaker.openings++;
}

function record(breaker: Breaker, failed: boolean, options: BreakerOptions): void {
  if (breaker.state === "half-open") {
    if (failed) open(breaker);
    else breaker.state = "closed";
    return;
  }
  const { outcomes } = breaker;
  outcomes.push(failed);
  if (outcomes.length > options.windowSize) outcomes.shift();
  const share = outcomes.filter(Boolean).length / outcomes.length;
  if (failed && outcomes.length >= options.minimumCalls && share >= options.failureRatio) open(breaker);
}

function withTimeout<Result>(work: Promise<Result>, ms: number): Promise<Result> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`no answer in ${ms} ms`)), ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

export async function execute<Result>(
  _env: Env,
  name: string,
  action: () => Promise<Result>,
  options: BreakerOptions,
): Promise<Result> {
  const breaker: Breaker = breakers.get(name) ?? { state: "closed", outcomes: [], openedAt: 0, openings: 0 };
  breakers.set(name, breaker);

  // No await between the test and the change of state, so exactly one caller becomes the probe.
  const mayProbe = breaker.state === "open" && Date.now() - breaker.openedAt >= options.openMs;
  if (mayProbe) breaker.state = "half-open";
  else if (breaker.state !== "closed") throw new Error(`the breaker for ${name} is open`);

  const startedAt = Date.now();
  let failed = true;
  try {
    const result = await withTimeout(action(), options.timeoutMs);
    failed = false;
    return result;
  } finally {
    if (startedAt >= breaker.openedAt) record(breaker, failed, options);
  }
}
