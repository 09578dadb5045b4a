import { actionsOf, around, between, fields, histories, HOUR_MS, idleUntil, inRounds } from "cachelab/spec";
import { magnitude, oneOf, PLAIN_NAMES, Scene, someOf, sometimes, weighted } from "cachelab/spec";
import type { Choice } from "cachelab/spec";
import { Model, SLACK_MS, type Attempt } from "./model";
import type * as Answer from "./starter";

type Setting = Answer.BreakerOptions;
/** `to` is a breaker. 1 has options of its own, and 2 has the name of 0 on another instance. */
type Request = { to?: number; fails: boolean; ms: number; odd?: number; times?: number };

const NAMES = ["database", "search", "database", ...PLAIN_NAMES];
const ODD_VALUES = [undefined, null, 0, false, "", { error: "none" }, new Error("a value")];
const ODD_ERRORS = [undefined, null, 0, "refused", new TypeError("timeout"), new Error("circuit open")];

export class Services extends Scene<typeof Answer, Setting> {
  readonly breakers = new Map<number, Attempt[]>();

  cutRedis(): void {
    this.world.faults.redisDown({ timeoutMs: 100 });
  }

  override wait(ms: number): Promise<void> {
    return idleUntil(this, this.world.now + ms);
  }

  async call(request: Request): Promise<void> {
    for (let left = request.times ?? 1; left > 0; left--) await this.send(request, "alone");
  }

  async start(request: Request): Promise<void> {
    for (let left = request.times ?? 1; left > 0; left--) await this.send(request, "overlapping");
  }

  /** Calls fail until the breaker should open, and then one more is made. */
  async trip({ to = 0, ms = 1 }: { to?: number; ms?: number }): Promise<void> {
    for (let left = this.setting.windowSize + 1; left > 0; left--) {
      const { state } = new Model(this.breakers.get(to) ?? []);
      await this.call({ to, fails: true, ms });
      if (state !== "closed") return;
    }
  }

  /** Starts a call this long after the breaker's openMs are over, or before. */
  async probe({ lateMs, ...request }: Request & { lateMs: number }): Promise<void> {
    const calls = this.breakers.get(request.to ?? 0) ?? [];
    const { state, openedAt } = new Model(calls);
    if (state === "open") await idleUntil(this, openedAt + calls[0].options.openMs + lateMs);
    await this.start(request);
  }

  async crowd(names: number): Promise<void> {
    for (let to = NAMES.length; to < names; to++) await this.start({ to, fails: false, ms: 1 });
  }

  private send({ to = 0, fails, ms, odd }: Request, kind: "alone" | "overlapping"): Promise<void> {
    const options = { ...this.setting };
    if (to === 1)
      Object.assign(options, {
        openMs: 2 * options.openMs,
        windowSize: options.windowSize + 1,
        minimumCalls: options.minimumCalls + 1,
      });
    const usual = fails ? new RangeError(`failure ${this.calls.length}`) : `value ${this.calls.length}`;
    const result = odd === undefined ? usual : (fails ? ODD_ERRORS : ODD_VALUES)[odd];
    const action: Attempt["action"] = { ms, fails, result, startedAt: [] };
    const run = async (): Promise<unknown> => {
      action.startedAt.push(this.world.now);
      await this.world.sleep(ms);
      if (fails) throw result;
      return result;
    };
    return this.perform({ on: to === 2 ? 1 : 0, pace: { kind } }, (a) => {
      const call = a.execute(NAMES[to] ?? `service ${to}`, run, options);
      this.breakers.set(to, [...(this.breakers.get(to) ?? []), Object.assign(call, { options, action })]);
      return call;
    });
  }
}

// No ratio here can be met exactly, unless floating point holds it exactly.
const failureRatio = oneOf(0.5, 1, 0.25, 0.75, 0.333, 0.667, 0.004);
const settings = (windowSize: Choice<number>, openMs: Choice<number>): Choice<Setting> =>
  fields({ windowSize, minimumCalls: oneOf(0.5, 1, 0, 0.3, 0.8), failureRatio, openMs, timeoutMs: 5000 }).map(
    (x) => ({ ...x, minimumCalls: Math.ceil(x.minimumCalls * x.windowSize) }),
  );
const plain = {
  windowSize: 4,
  minimumCalls: between(2, 3),
  failureRatio: 0.55,
  openMs: 300,
  timeoutMs: 5000,
};

const MARGIN_MS = SLACK_MS + 2;
const act = actionsOf<Services>();
const [fails, seldom] = [oneOf(false, true), oneOf(false, false, true)];
const [ms, odd] = [oneOf(1, 0), sometimes(0.4, between(0, 5))];
const lateMs = weighted([5, MARGIN_MS], [1, magnitude(MARGIN_MS, 3 * HOUR_MS)]);
const [trip, settle, call] = [act("trip", {}), act("settle"), act("call", { fails, ms })];
const tooEarly = act("probe", { fails, ms, lateMs: -MARGIN_MS });

/** The plainest way round the three states. */
export const cycle = histories("cycle", Services, {
  count: 1,
  setting: { ...plain, minimumCalls: 2 },
  phases: () => [trip, act("probe", { fails: false, ms: 100, lateMs: 50 }), call, settle, call],
});

/** Every odd value counts as a success, and every odd error as a failure. */
export const results = histories("results", Services, {
  count: 2,
  setting: { ...plain, windowSize: 1, minimumCalls: 1, timeoutMs: 60_000 },
  phases: () => [
    ...ODD_VALUES.map((_, each) => act("call", { fails: false, ms: magnitude(0, 6000), odd: each })),
    act("call", { fails: false, ms: 59_000 }),
    ...ODD_ERRORS.flatMap((_, each) => [act("probe", { fails: true, ms, odd: each, lateMs }), settle, call]),
  ],
});

export const windows = histories("windows", Services, {
  count: 20,
  setting: settings(between(1, 8), oneOf(HOUR_MS)),
  phases: ({ windowSize }) => {
    const calls = someOf(1, 2, act("call", { fails: seldom, ms, odd }));
    const others = someOf(0, 1, act("start", { fails, ms: 20 }), act("wait", magnitude(30, 3 * HOUR_MS)));
    return [...inRounds(Math.ceil(windowSize / 2), [calls, calls, others]), settle, trip];
  },
});

/** A large window, filled by calls that all run at once. */
export const large = histories("large", Services, {
  count: 1,
  setting: { ...plain, windowSize: 120, minimumCalls: 110, failureRatio: 0.125 },
  phases: () => [act("start", { fails: false, ms: 50, times: 125 }), settle, trip],
});

export const openings = histories("openings", Services, {
  count: 12,
  setting: settings(between(1, 3), magnitude(0, HOUR_MS)),
  phases: ({ openMs }) => [
    act("trip", { ms: oneOf(1, 300) }),
    someOf(1, 2, act("call", { fails, ms, times: magnitude(1, 12) }), act("wait", Math.floor(openMs / 3))),
    tooEarly,
    act("probe", { fails, ms: magnitude(30, 4900), lateMs }),
    ...inRounds(2, [call, act("wait", magnitude(1, 2000))]),
    call,
  ],
});

export const recoveries = histories("recoveries", Services, {
  count: 10,
  setting: settings(between(2, 5), magnitude(50, HOUR_MS)),
  phases: () => {
    const probe = act("probe", { fails: seldom, ms: oneOf(30, 200), lateMs, odd });
    return [...inRounds(3, [trip, tooEarly, probe, call, settle, someOf(0, 4, call)]), trip];
  },
});

/** One long outage: every probe fails. */
export const relapses = histories("relapses", Services, {
  count: 1,
  setting: plain,
  phases: () => [trip, ...inRounds(12, [tooEarly, act("probe", { fails: true, ms: 40, lateMs }), settle])],
});

export const timeouts = histories("timeouts", Services, {
  count: 10,
  setting: { ...plain, openMs: oneOf(300, 50, 20_000), timeoutMs: magnitude(30, 60_000) },
  phases: ({ timeoutMs }) => {
    const nearLimit = weighted([1, around(MARGIN_MS, timeoutMs)], [1, oneOf(timeoutMs + 100, 2 * timeoutMs)]);
    const [slow, pause] = [{ fails, ms: nearLimit }, act("wait", oneOf(20, 150))];
    const calls = someOf(2, 4, act("call", slow), pause, act("start", slow));
    const next = [pause, tooEarly, act("probe", { fails: seldom, ms: 15, lateMs }), pause];
    return [...inRounds(2, [calls, settle, trip, act("probe", { ...slow, lateMs }), settle, ...next]), trip];
  },
});

/** Slow calls, which end or time out while the breaker is open, half-open, closed again or a whole cycle on. */
export const stragglers = histories("stragglers", Services, {
  count: 10,
  setting: { ...plain, timeoutMs: oneOf(5000, 5000, 450, 750) },
  phases: () => {
    const slow = [150, 450, 750, 1300, 1600].map((each) => someOf(0, 2, act("start", { fails, ms: each })));
    const probe = act("probe", { fails: weighted([5, false], [1, true]), ms: 290, lateMs: MARGIN_MS });
    return [...inRounds(2, [...slow, trip, probe, act("wait", 250), call, act("wait", 300)]), trip];
  },
});

export const neighbours = histories("neighbours", Services, {
  count: 6,
  setting: plain,
  phases: () => {
    const to = oneOf(0, 1, 0, 1, 2);
    const request = { to, fails, ms: oneOf(30, 400) };
    const round = [act("start", request), act("trip", { to }), act("probe", { ...request, lateMs })];
    return [someOf(0, 1, act("cutRedis")), ...inRounds(5, [...round, act("wait", oneOf(0, 50, 500))])];
  },
});

/** Each name's breaker opens in turn, and the first stays open however many follow. */
export const lookalikes = histories("lookalikes", Services, {
  count: 1,
  setting: { ...plain, minimumCalls: 2, openMs: HOUR_MS },
  phases: () => [...NAMES.map((_, to) => act("trip", { to })), act("crowd", 120), trip],
});
