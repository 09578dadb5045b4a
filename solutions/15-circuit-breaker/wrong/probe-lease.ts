// Mistake: Half-open lapses after openMs (at least a second), in case the probe is lost.
// Fails: one-probe
// Reason: The call for {name} at {at} ms ran its action while the probe was still running.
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
  state: "closed" | "open" | "half";
  window: boolean[];
  until: number;
  epoch: number;
}
const breakers = new Map<string, Breaker>();
function timed<T>(action: () => Promise<T>, ms: number): Promise<T> {
  return new Promise<T>((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error("timed out")), ms);
    (async () => action())()
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}
export async function execute<Result>(
  env: Env,
  name: string,
  action: () => Promise<Result>,
  o: BreakerOptions,
): Promise<Result> {
  const b: Breaker = breakers.get(name) ?? { state: "closed", window: [], until: 0, epoch: 0 };
  breakers.set(name, b);
  if (b.state !== "closed" && Date.now() < b.until) throw new Error("refused");
  const probe = b.state !== "closed";
  if (probe) {
    b.state = "half";
    b.until = Date.now() + Math.max(1000, o.openMs);
  }
  const epoch = b.epoch;
  const open = (): void => {
    b.state = "open";
    b.until = Date.now() + o.openMs;
    b.window = [];
    b.epoch++;
  };
  const record = (failed: boolean): void => {
    if (epoch !== b.epoch) return;
    if (probe) {
      if (failed) open();
      else b.state = "closed";
      return;
    }
    b.window.push(failed);
    if (b.window.length > o.windowSize) b.window.shift();
    const failures = b.window.filter(Boolean).length;
    if (failed && b.window.length >= o.minimumCalls && failures / b.window.length >= o.failureRatio) open();
  };
  try {
    const value = await timed(action, o.timeoutMs);
    record(false);
    return value;
  } catch (error) {
    record(true);
    throw error;
  }
}
