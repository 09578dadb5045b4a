// Mistake: takes any result that arrives while half-open for the probe's.
// Fails: late-result
// Reason: The call for {name} at {at} ms ran its action, but the failure at {openedAt} ms should have opened the breaker for {openMs} ms.
import type { Env } from "cachelab";

export interface BreakerOptions {
  windowSize: number;
  minimumCalls: number;
  failureRatio: number;
  openMs: number;
  timeoutMs: number;
}

interface Breaker {
  state: "closed" | "open" | "half-open";
  outcomes: boolean[];
  openedAt: number;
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

  const mayProbe = breaker.state === "open" && Date.now() - breaker.openedAt >= options.openMs;
  if (mayProbe) breaker.state = "half-open";
  else if (breaker.state !== "closed") throw new Error(`the breaker for ${name} is open`);

  let failed = true;
  try {
    const result = await withTimeout(action(), options.timeoutMs);
    failed = false;
    return result;
  } finally {
    if (breakers.get(name)?.state !== "open") record(breaker, failed, options);
  }
}
