import { around, between, fields, histories, HOUR_MS, idleUntil, magnitude, oneOf } from "cachelab/spec";
import { PLAIN_NAMES, repeated, Scene, weighted, type Choice, type Phase } from "cachelab/spec";
import { Model, SLACK_MS, type Attempt } from "./model";
import type * as Answer from "./starter";

type Setting = Answer.BreakerOptions;
/** `to` is a breaker. 1 has options of its own, and 2 has the name of 0 on another instance. */
type Request = { to?: number; fails: boolean; ms: number; odd?: number };

const NAMES = ["database", "search", "database", ...PLAIN_NAMES];
const ODD_VALUES = [undefined, null, 0, false, "", { error: "none" }, new Error("a value")];
const ODD_ERRORS = [
  undefined,
  null,
  0,
  "refused",
  new TypeError("timeout"),
  new Error("the breaker is open"),
];

export class Services extends Scene<typeof Answer, Setting> {
  readonly breakers = new Map<number, Attempt[]>();

  cutRedis(): void {
    this.world.faults.redisDown({ timeoutMs: 100 });
  }

  override wait(ms: number): Promise<void> {
    return idleUntil(this, this.world.now + ms);
  }

  async call(request: Request & { times?: number }): Promise<void> {
    for (let left = request.times ?? 1; left > 0; left--) await this.send(request, "alone");
  }

  async start(request: Request & { times?: number }): Promise<void> {
    for (let left = request.times ?? 1; left > 0; left--) await this.send(request, "overlapping");
  }

  /** Calls fail until the breaker should open, and then one more is made. */
  async trip({ to = 0, ms = 1 }: { to?: number; ms?: number }): Promise<void> {
    for (let left = this.setting.windowSize + 1; left > 0; left--) {
      const { state, breach } = new Model(this.breakers.get(to) ?? []);
      await this.call({ to, fails: true, ms });
      if (state !== "closed" || breach) return;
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

const MARGIN_MS = SLACK_MS + 2;
const fails = oneOf(false, true);
const quick = { fails, ms: oneOf(1, 0) };
const once = (actions: Phase<Services>[2]): Phase<Services> => [1, 1, actions];
const trip = once({ trip: [1, {}] });
const settle = once({ settle: [1] });
const lateMs = weighted([5, MARGIN_MS], [1, magnitude(MARGIN_MS, 3 * HOUR_MS)]);

/** No ratio here can be met exactly, unless floating point holds it exactly. */
const settings = (
  windowSize: Choice<number>,
  openMs: Choice<number>,
  timeoutMs: Choice<number>,
): Choice<Setting> =>
  fields({
    windowSize,
    share: oneOf(0.5, 1, 0, 0.3, 0.8),
    failureRatio: oneOf(0.5, 1, 0.25, 0.75, 0.333, 0.667, 0.004),
    openMs,
    timeoutMs,
  }).map(({ share, ...options }) => ({ ...options, minimumCalls: Math.ceil(share * options.windowSize) }));
const plain = {
  windowSize: between(3, 4),
  minimumCalls: between(2, 3),
  failureRatio: 0.55,
  openMs: 300,
  timeoutMs: 5000,
};

/** The plainest way round the three states. */
export const cycle = histories("cycle", Services, {
  count: 1,
  setting: { ...plain, windowSize: 2, minimumCalls: 2 },
  phases: () => [
    trip,
    once({ probe: [1, { fails: false, ms: 100, lateMs: 50 }] }),
    once({ call: [1, { fails: false, ms: 1 }] }),
    settle,
    once({ call: [1, { fails: false, ms: 1 }] }),
  ],
});

export const results = histories("results", Services, {
  count: 3,
  setting: { ...plain, windowSize: 150, minimumCalls: 150, failureRatio: 1, timeoutMs: 60_000 },
  phases: () => [
    ...ODD_VALUES.map((_, odd) => once({ start: [1, { fails: false, ms: magnitude(0, 59_000), odd }] })),
    ...ODD_ERRORS.map((_, odd) => once({ start: [1, { fails: true, ms: magnitude(0, 59_000), odd }] })),
  ],
});

export const windows = histories("windows", Services, {
  count: 20,
  setting: settings(between(1, 8), oneOf(HOUR_MS), oneOf(5000)),
  phases: ({ windowSize }) => [
    [
      windowSize,
      2 * windowSize,
      {
        call: [
          6,
          {
            ...quick,
            fails: weighted([2, false], [1, true]),
            odd: weighted<number | undefined>([2, undefined], [1, between(0, 5)]),
          },
        ],
        start: [1, { fails, ms: oneOf(20, 50) }],
        wait: [1, magnitude(30, 3 * HOUR_MS)],
      },
    ],
    settle,
    trip,
  ],
});

/** The largest window, filled by calls that all run at once. */
export const large = histories("large", Services, {
  count: 1,
  setting: { ...plain, windowSize: 120, minimumCalls: 110, failureRatio: 0.125 },
  phases: () => [once({ start: [1, { fails: false, ms: 50, times: 125 }] }), settle, trip],
});

export const openings = histories("openings", Services, {
  count: 12,
  setting: settings(between(1, 3), magnitude(0, HOUR_MS), oneOf(5000)),
  phases: ({ openMs }) => [
    once({ trip: [1, { ms: oneOf(1, 300) }] }),
    [1, 2, { call: [1, { ...quick, times: magnitude(1, 12) }], wait: [1, Math.floor(openMs / 3)] }],
    once({ probe: [1, { ...quick, lateMs: -MARGIN_MS }] }),
    once({ probe: [1, { fails, ms: magnitude(30, 4900), lateMs }] }),
    [2, 4, { call: [1, quick], wait: [1, magnitude(1, 2000)] }],
  ],
});

export const recoveries = histories("recoveries", Services, {
  count: 10,
  setting: settings(between(2, 5), magnitude(50, HOUR_MS), oneOf(5000)),
  phases: () =>
    repeated(
      3,
      trip,
      [
        1,
        6,
        {
          probe: [
            1,
            {
              fails: weighted([2, true], [1, false]),
              ms: oneOf(30, 200),
              lateMs: weighted([3, lateMs], [1, -MARGIN_MS]),
            },
          ],
          settle: [1],
        },
      ],
      settle,
      once({ probe: [1, { fails: false, ms: 30, lateMs, odd: between(0, 5) }] }),
      settle,
      [0, 4, { call: [1, quick] }],
    ),
});

/** One long outage: every probe fails. */
export const relapses = histories("relapses", Services, {
  count: 1,
  setting: plain,
  phases: () => [
    trip,
    ...repeated(
      12,
      once({ probe: [1, { ...quick, lateMs: -MARGIN_MS }] }),
      once({ probe: [1, { fails: true, ms: 40, lateMs: MARGIN_MS }] }),
      once({ call: [1, quick] }),
      settle,
    ),
  ],
});

export const timeouts = histories("timeouts", Services, {
  count: 12,
  setting: { ...plain, openMs: oneOf(300, 50, 20_000), timeoutMs: magnitude(30, 60_000) },
  phases: ({ timeoutMs }) => {
    const slow = {
      fails,
      ms: weighted([3, around(MARGIN_MS, timeoutMs)], [2, timeoutMs + 100], [1, 3 * timeoutMs]),
    };
    return repeated(
      2,
      [2, 4, { call: [3, slow], start: [1, slow], wait: [2, oneOf(20, 150)] }],
      settle,
      trip,
      once({ probe: [1, { ...slow, lateMs }] }),
      settle,
      [1, 3, { probe: [1, { ...quick, ms: 15, lateMs: oneOf(MARGIN_MS, -MARGIN_MS) }], wait: [1, 150] }],
    );
  },
});

/** Slow calls, which end or time out while the breaker is open, half-open, closed again or a whole cycle on. */
export const stragglers = histories("stragglers", Services, {
  count: 16,
  setting: { ...plain, timeoutMs: oneOf(5000, 5000, 450, 750) },
  phases: () => [
    ...repeated(
      2,
      [1, 2, { start: [1, { fails, ms: oneOf(150, 450, 750, 750, 1300, 1600), times: oneOf(1, 3) }] }],
      trip,
      once({ probe: [1, { fails: weighted([5, false], [1, true]), ms: 290, lateMs: MARGIN_MS }] }),
      once({ wait: [1, 250] }),
      once({ call: [1, quick] }),
      once({ wait: [1, 300] }),
    ),
    trip,
  ],
});

const to = weighted([3, between(0, 1)], [1, 2]);
export const neighbours = histories("neighbours", Services, {
  count: 8,
  setting: plain,
  phases: () => [
    [0, 1, { cutRedis: [1] }],
    [
      16,
      22,
      {
        trip: [2, { to }],
        probe: [3, { to, fails, ms: oneOf(30, 400), lateMs }],
        start: [3, { to, fails, ms: oneOf(30, 400) }],
        wait: [2, oneOf(50, 500)],
      },
    ],
    settle,
    once({ trip: [1, { to }] }),
  ],
});

/** Each name's breaker opens in turn, and the first stays open however many follow. */
export const lookalikes = histories("lookalikes", Services, {
  count: 1,
  setting: { ...plain, openMs: HOUR_MS },
  phases: () => [
    ...NAMES.map((_, each) => once({ trip: [1, { to: each }] })),
    once({ crowd: [1, 120] }),
    trip,
  ],
});
