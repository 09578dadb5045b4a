import { around, between, fields, histories, HOUR_MS, idleUntil, magnitude, oneOf } from "cachelab/spec";
import { PLAIN_NAMES, repeated, Scene, scriptFor, someOf, sometimes, weighted } from "cachelab/spec";
import type { Choice } from "cachelab/spec";
import { Model, SLACK_MS, type Attempt } from "./model";
import type * as Answer from "./starter";

type Setting = Answer.BreakerOptions;
/** `to` is a breaker. 1 has options of its own, and 2 has the name of 0 on another instance. */
type Request = { to?: number; fails: boolean; ms: number; odd?: number; times?: number };

const NAMES = ["database", "search", "database", ...PLAIN_NAMES];
const FALSY = [undefined, null, 0, false, ""];
const ODD_VALUES = [...FALSY, { error: "none" }, new Error("a value"), { ok: false }, "timeout", []];
const NAMED_ERRORS = ["AbortError", "TypeError"].map((name) => Object.assign(new Error("timeout"), { name }));
const ODD_ERRORS = [...FALSY, ...NAMED_ERRORS, "refused", { status: 404 }, new Error("circuit open")];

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

  /** One failure for each further name. */
  async crowd(names: number): Promise<void> {
    for (let to = NAMES.length; to < names; to++) await this.start({ to, fails: true, ms: 1 });
  }

  private send({ to = 0, fails, ms, odd }: Request, kind: "alone" | "overlapping"): Promise<void> {
    const { openMs, windowSize, minimumCalls } = this.setting;
    const own = { openMs: 2 * openMs, windowSize: windowSize + 1, minimumCalls: minimumCalls + 1 };
    const options = { ...this.setting, ...(to === 1 && { ...own, failureRatio: 1, timeoutMs: 30 }) };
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
const small = { windowSize: 4, minimumCalls: between(2, 3), failureRatio: 0.55 };
const plain = { ...small, openMs: 300, timeoutMs: 5000 };

const MARGIN_MS = SLACK_MS + 2;
const { call, start, trip, probe, crowd, cutRedis, wait, settle } = scriptFor<Services>();
const [fails, seldom] = [oneOf(false, true), oneOf(false, false, true)];
const [ms, odd] = [oneOf(1, 0), sometimes(0.4, between(0, ODD_ERRORS.length - 1))];
const lateMs = weighted([5, MARGIN_MS], [1, magnitude(MARGIN_MS, 3 * HOUR_MS)]);
const [anyCall, tooEarly] = [call({ fails, ms }), probe({ fails, ms, lateMs: -MARGIN_MS })];

/** The plainest way round the three states. */
export const cycle = histories("cycle", Services, {
  count: 1,
  setting: { ...plain, windowSize: 1, minimumCalls: 1 },
  phases: [trip({}), probe({ fails: false, ms: 100, lateMs: 50 }), anyCall, settle(), anyCall],
});

/** Successes and failures, alone or overlapping and up to hours apart, slide through a small window. */
export const windows = histories("windows", Services, {
  count: 18,
  setting: settings(between(1, 8), oneOf(HOUR_MS)),
  phases: ({ windowSize }) => {
    const others = someOf(0, 1, start({ fails, ms: 20 }), wait(oneOf(30, 2000, 100_000, 3 * HOUR_MS)));
    const round = [call({ fails: seldom, ms, odd }, 2, 4), others];
    return [repeated(Math.ceil(windowSize / 2), round), settle(), trip({})];
  },
});

/**
 * The largest window, which opens only if its oldest failure still counts, with every odd value and error.
 * Then a crowd of refusals, twenty failed probes, the latest and longest probe, and a minimum that is far off.
 */
export const extremes = histories("extremes", Services, {
  count: 1,
  setting: { windowSize: 150, minimumCalls: 140, failureRatio: 0.09, openMs: HOUR_MS, timeoutMs: 60_000 },
  phases: [
    ODD_VALUES.map((_, odd) => call({ fails: false, ms: magnitude(0, 6000), odd })),
    ODD_ERRORS.map((_, odd) => call({ fails: true, ms, odd })),
    [call({ fails: false, ms: 59_900 }), call({ fails: false, ms, times: 10 })],
    [start({ fails: false, ms: 50, times: 125 }), wait(12 * HOUR_MS), trip({})],
    start({ fails, ms, times: 125 }),
    repeated(
      2,
      ODD_ERRORS.map((_, odd) => [tooEarly, probe({ fails: true, ms: 40, lateMs, odd }), settle()]),
    ),
    [probe({ fails: false, ms: 59_900, lateMs: 12 * HOUR_MS }), wait(59_800), anyCall, settle()],
    [start({ fails: true, ms: 50, times: 125 }), settle(), trip({})],
  ],
});

/** Three times over: the breaker opens, is asked while open and during a probe, and closes or opens again. */
export const recoveries = histories("recoveries", Services, {
  count: 13,
  setting: settings(between(1, 5), magnitude(0, HOUR_MS)),
  phases: ({ openMs }) => {
    const asking = someOf(0, 2, call({ fails, ms, times: magnitude(1, 12) }), wait(Math.floor(openMs / 3)));
    const opening = [trip({ ms: oneOf(1, 1, 300) }), asking, tooEarly];
    const probing = [probe({ fails: seldom, ms: magnitude(30, 4900), lateMs, odd }), anyCall];
    const afterwards = [wait(magnitude(1, 2000)), anyCall, settle(), call({ fails, ms }, 0, 3)];
    return [repeated(3, opening, probing, afterwards), trip({})];
  },
});

/** A probe far outlasts openMs, and is asked throughout. */
export const vigils = histories("vigils", Services, {
  count: 3,
  setting: { ...small, openMs: magnitude(0, 10_000), timeoutMs: 60_000 },
  phases: [
    trip({}),
    probe({ fails, ms: 59_900, lateMs }),
    [10, 2000, 57_000].map((gap) => [wait(gap), anyCall]),
  ],
});

/** Calls and probes that end just before timeoutMs, just after it or long after. */
export const timeouts = histories("timeouts", Services, {
  count: 9,
  setting: { ...small, openMs: oneOf(300, 50, 20_000), timeoutMs: magnitude(30, 60_000) },
  phases: ({ timeoutMs }) => {
    const nearLimit = weighted([1, around(MARGIN_MS, timeoutMs)], [1, oneOf(timeoutMs + 100, 2 * timeoutMs)]);
    const [slow, pause] = [{ fails, ms: nearLimit }, wait(oneOf(20, 150))];
    const calls = [someOf(2, 4, call(slow), pause, start(slow)), settle()];
    const next = [pause, tooEarly, probe({ fails: seldom, ms: 15, lateMs }), pause];
    return [repeated(2, calls, trip({}), probe({ ...slow, lateMs }), settle(), next), trip({})];
  },
});

/** Slow calls, which end or time out while the breaker is open, half-open, closed again or a whole cycle on. */
export const stragglers = histories("stragglers", Services, {
  count: 9,
  setting: { ...plain, timeoutMs: oneOf(5000, 5000, 450, 750) },
  phases: () => {
    const slow = [150, 450, 750, 1300, 1600].map((ms) => start({ fails, ms }, 0, 2));
    const slowProbe = probe({ fails: weighted([5, false], [1, true]), ms: 290, lateMs: MARGIN_MS });
    // With actions of 0 ms, a call begins in the very millisecond in which the state changes.
    const round = [slow, trip({ ms }), slowProbe, wait(250), anyCall, wait(300)];
    const atOnce = [
      probe({ fails: false, ms: 0, lateMs }),
      wait(0),
      start({ fails, ms: 150 }),
      trip({ ms: 0 }),
    ];
    return [repeated(2, round), trip({ ms }), atOnce, tooEarly, probe({ fails, ms, lateMs: MARGIN_MS })];
  },
});

/** Breakers go round side by side. Then each lookalike's opens, and none is forgotten however many follow. */
export const neighbours = histories("neighbours", Services, {
  count: 3,
  setting: { ...plain, windowSize: 2, minimumCalls: 2, timeoutMs: 350 },
  phases: () => {
    const to = oneOf(0, 1, 0, 1, 2);
    const request = { to, fails, ms: oneOf(15, 200, 400) };
    const round = [start(request), trip({ to }), probe({ ...request, lateMs }), wait(oneOf(0, 50, 500))];
    const everyName = [NAMES.map((_, to) => trip({ to })), crowd(120), settle(), trip({})];
    return [
      repeated(4, round),
      cutRedis(),
      repeated(4, round),
      settle(),
      everyName,
      trip({ to: NAMES.length }),
    ];
  },
});
