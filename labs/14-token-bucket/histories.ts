import {
  alone,
  between,
  failing,
  fields,
  histories,
  HOUR_MS,
  idleUntil,
  magnitude,
  oneOf,
} from "cachelab/spec";
import {
  overlapping,
  PLAIN_NAMES,
  racing,
  repeated,
  Scene,
  sometimes,
  stalling,
  weighted,
} from "cachelab/spec";
import type { Choice, Manner, Phase } from "cachelab/spec";
import { Bucket, type Take } from "./model";
import type * as Answer from "./starter";

type Request = Manner & { bucket?: number };

export const RECOVERY_MS = 1000;
const LINGER_MS = 60_000;
export const NAMES = ["client-one", "client-two", ...PLAIN_NAMES];

export class Buckets extends Scene<typeof Answer, Answer.Limit> {
  /** Each key and its fields, after each `rest`. */
  readonly looks: { at: number; isOtherBusy: boolean; contents: string[][] }[] = [];
  private repair: (() => void) | undefined;

  get takes(): Take[] {
    return this.calls.map((call) => {
      const near = this.troublesDuring({ startedAt: call.startedAt - RECOVERY_MS, endedAt: call.endedAt });
      const failures = near.filter(({ causesErrors }) => causesErrors);
      const isDown = failures.some(
        ({ kind, startedAt, endedAt }) =>
          kind === "outage" && startedAt < call.startedAt && call.endedAt < endedAt,
      );
      const source = isDown ? "local" : failures.length > 0 ? "either" : "shared";
      const losses = this.troubles.filter(
        ({ kind, startedAt }) => kind === "loss" && startedAt <= call.startedAt,
      ).length;
      return Object.assign(call, { name: call.args[0], limit: call.args[1], source, losses }) as Take;
    });
  }

  override wait(ms: number): Promise<void> {
    return idleUntil(this, this.world.now + ms);
  }

  override async finish(): Promise<void> {
    await this.up({ isEmpty: false, thenMs: 0 });
    await super.finish();
  }

  take({ bucket = 0, ...manner }: Request): Promise<void> {
    const { capacity, perSecond, instances } = this.setting;
    const limit = {
      capacity: bucket === 1 ? capacity + instances : capacity,
      perSecond: bucket === 1 ? perSecond / 2 : perSecond,
      instances,
    };
    return this.perform({ ...manner, on: manner.on % instances }, (a) =>
      a.tryTake(NAMES[bucket] ?? `user ${bucket}`, limit),
    );
  }

  /** Several calls, each on the instance `step` places after the last. */
  async takeMany({
    times,
    step = 0,
    gapMs = 0,
    ...request
  }: Request & { times: number; step?: number; gapMs?: number }): Promise<void> {
    for (let index = 0; index < times; index++) {
      await this.take({ ...request, on: request.on + step * index });
      if (gapMs > 0) await this.wait(gapMs);
    }
  }

  /** Asks until it is refused. */
  async drain(request: Request): Promise<void> {
    for (let left = this.setting.capacity + this.setting.instances + 1; left > 0; left--) {
      await this.take(request);
      if (this.calls.at(-1)!.value !== true) return;
    }
  }

  async crowd(names: number): Promise<void> {
    for (let bucket = NAMES.length; bucket < names; bucket++)
      await this.take({ on: 0, bucket, pace: { kind: "overlapping" } });
  }

  /** Waits until the last call's bucket would hold this many tokens, if it had no ceiling. */
  async refill(tokens: number): Promise<void> {
    const { takes } = this;
    if (takes.length === 0) return;
    const bucket = new Bucket(takes, takes.at(-1)!);
    await this.wait(Math.ceil((1000 * (tokens - bucket.lowest(this.world.now))) / bucket.perSecond));
  }

  /** Waits until the first bucket has been full for a minute, while another may be in use, and looks at Redis. */
  async rest(isOtherBusy: boolean): Promise<void> {
    await this.settle();
    const { redis } = this.world;
    const dueAt = Math.max(
      0,
      ...this.takes
        .filter(({ name }) => !isOtherBusy || name === NAMES[0])
        .map((take) => this.leavingTime(take)),
    );
    for (const partsLeft of [3, 2, 1]) {
      if (isOtherBusy) await this.take({ on: 0, bucket: 1 });
      await this.wait(Math.ceil((dueAt - this.world.now) / partsLeft));
    }
    const contents = [];
    for (const key of (await redis.keys("*")).sort()) {
      const type = await redis.type(key);
      contents.push([
        key,
        ...(type === "hash" ? await redis.hkeys(key) : type === "zset" ? await redis.zrange(key, 0, -1) : []),
      ]);
    }
    this.looks.push({ at: this.world.now, isOtherBusy, contents });
  }

  /** Redis is down until `up`. */
  async down(timeoutMs: number): Promise<void> {
    if (this.repair) return;
    const outage = Object.assign(this.trouble({ kind: "outage", causesErrors: true }, 0), {
      endedAt: Infinity,
    });
    const lift = this.world.faults.redisDown({ timeoutMs });
    this.repair = () => {
      outage.endedAt = this.world.now;
      lift();
    };
    await this.wait(1);
  }

  async up({ isEmpty, thenMs }: { isEmpty: boolean; thenMs: number }): Promise<void> {
    if (!this.repair) return;
    await this.settle();
    if (isEmpty) this.loseData();
    this.repair();
    this.repair = undefined;
    await this.wait(thenMs);
  }

  /** A stalled call may have worked out its TTL before the stall. */
  private leavingTime(take: Take): number {
    const bucket = new Bucket(this.takes, { ...take, source: "shared" });
    const missing = bucket.capacity - bucket.lowest(take.endedAt, take.ended);
    return take.endedAt + take.ms + (1000 * missing) / bucket.perSecond + LINGER_MS + 1000;
  }
}

const once = (actions: Phase<Buckets>[2]): Phase<Buckets> => [1, 1, actions];
const limits = (
  share: Choice<number>,
  perSecond: Choice<number>,
  instances: Choice<number>,
): Choice<Answer.Limit> =>
  fields({ share, perSecond, instances }).map(({ share: each, ...rest }) => ({
    capacity: each * rest.instances,
    ...rest,
  }));

const on = between(0, 2);
const slowRate = oneOf(0.02);
const anyRate = oneOf(1, 0.4, 3.5, 0.0005, 0.03, 7, 45, 0.0001);
const small = (perSecond: Choice<number>): Choice<Answer.Limit> =>
  limits(between(1, 3), perSecond, oneOf(2, 3, 1));
/** Just short of a whole number of tokens, just past it, or in between. */
const nearWhole = (whole: Choice<number>): Choice<number> =>
  fields({ whole, by: oneOf(0.06, -0.06, 0.5, -0.3) }).map(({ whole: tokens, by }) => tokens + by);
const drain = once({ drain: [1, { on }] });
const settle = once({ settle: [1] });

/** Refills that are watched closely: asked often or not at all on the way, and drained just before or after a token is due. */
const refilling = ({ perSecond }: Answer.Limit, where: Choice<number> | number): Phase<Buckets>[] => [
  [
    0,
    1,
    {
      takeMany: [
        1,
        {
          on: where,
          times: between(1, 8),
          gapMs: oneOf(0.04, 0.004, 0.3).map((tokens) => Math.ceil((1000 * tokens) / perSecond)),
        },
      ],
    },
  ],
  once({ refill: [1, nearWhole(between(1, 2))] }),
  once({ drain: [1, { on: where }] }),
];
const everyName: Phase<Buckets>[] = NAMES.map((_, bucket) => once({ drain: [1, { on: 0, bucket }] }));

export const fresh = histories("fresh", Buckets, {
  count: 4,
  setting: small(slowRate),
  phases: () => [
    [4, 8, { take: [1, { on: 0, bucket: between(0, 1) }], drain: [1, { on: 0, bucket: between(0, 1) }] }],
  ],
});

export const names = histories("names", Buckets, {
  count: 1,
  setting: { capacity: 1, perSecond: 0.02, instances: 1 },
  phases: () => everyName,
});

export const overload = histories("overload", Buckets, {
  count: 1,
  setting: { capacity: 6, perSecond: 4.5, instances: 2 },
  phases: () => [once({ takeMany: [1, { on: 0, step: 1, times: 100, gapMs: 49 }] })],
});

export const refills = histories("refills", Buckets, {
  count: 10,
  setting: small(anyRate),
  phases: (limit) => [once({ wait: [1, between(0, 999)] }), drain, ...repeated(3, ...refilling(limit, on))],
});

export const large = histories("large", Buckets, {
  count: 1,
  setting: { capacity: 120, perSecond: 290, instances: 1 },
  phases: () => [
    once({ takeMany: [1, { on: 0, times: 60, pace: overlapping }] }),
    settle,
    drain,
    once({ refill: [1, 45.5] }),
    drain,
  ],
});

export const rests = histories("rests", Buckets, {
  count: 6,
  setting: small(anyRate),
  phases: ({ capacity }) =>
    repeated(
      2,
      once({ take: [1, { on }] }),
      once({ refill: [1, nearWhole(magnitude(1, 100).map((more) => capacity + more))] }),
      drain,
      once({ refill: [1, nearWhole(oneOf(1))] }),
      drain,
    ),
});

export const races = histories("races", Buckets, {
  count: 5,
  schedules: 8,
  setting: limits(between(1, 2), slowRate, oneOf(2)),
  phases: () => [[0, 1, { take: [1, { on }] }], [3, 3, { take: [1, { on, pace: racing }] }], settle, drain],
});

export const bursts = histories("bursts", Buckets, {
  count: 5,
  setting: limits(oneOf(1), slowRate, oneOf(12, 3)),
  phases: ({ capacity }) =>
    repeated(
      2,
      [
        1,
        2,
        {
          takeMany: [
            1,
            {
              on,
              bucket: oneOf(0, 0, 1),
              step: oneOf(1, 1, 0),
              times: oneOf(capacity, capacity + 2),
              pace: weighted([2, overlapping], [1, racing]),
            },
          ],
        },
      ],
      settle,
      once({ refill: [1, capacity + 0.5] }),
    ),
});

export const stalls = histories("stalls", Buckets, {
  count: 12,
  schedules: 4,
  setting: limits(between(1, 2), oneOf(0.5, 0.02, 7), oneOf(2)),
  phases: ({ capacity, perSecond }) => {
    const ms = Math.min(Math.ceil((1000 * (capacity + 2)) / perSecond), 90_000);
    return [
      [0, 1, { take: [1, { on }], drain: [1, { on }] }],
      once({ take: [1, { on: 0, pace: stalling(ms, 3) }] }),
      once({ wait: [1, oneOf(ms - 100, ms - 100, 0)] }),
      once({ takeMany: [1, { on: 1, times: oneOf(1, capacity), pace: overlapping }] }),
      settle,
      drain,
    ];
  },
});

export const idling = histories("idling", Buckets, {
  count: 6,
  setting: limits(between(1, 2), oneOf(0.7, 0.0005, 0.03, 0.0001, 45), oneOf(2)),
  phases: ({ capacity }) => [
    drain,
    once({ refill: [1, capacity - 0.06] }),
    drain,
    once({ rest: [1, oneOf(false, true)] }),
    once({ take: [1, { on }] }),
    once({ rest: [1, false] }),
  ],
});

const down = once({ down: [1, oneOf(0, 0, 20)] });
export const outages = histories("outages", Buckets, {
  count: 10,
  setting: limits(between(1, 3), anyRate, oneOf(2, 3)),
  phases: (limit) => [
    [0, 1, { take: [1, { on }] }],
    down,
    once({ takeMany: [1, { on: 0, times: between(1, 4), pace: overlapping }] }),
    settle,
    once({ drain: [1, { on: 0 }] }),
    ...repeated(2, ...refilling(limit, 0)),
    once({ up: [1, { isEmpty: false, thenMs: 1100 }] }),
    once({ take: [1, { on: 0 }] }),
    down,
    once({ drain: [1, { on: 0 }] }),
    once({ refill: [1, nearWhole(magnitude(2, 100))] }),
    once({ drain: [1, { on: 0 }] }),
    once({ drain: [1, { on, bucket: between(0, 1) }] }),
  ],
});

export const localNames = histories("local names", Buckets, {
  count: 1,
  setting: { capacity: 1, perSecond: 0.02, instances: 1 },
  phases: () => [once({ down: [1, 0] }), ...everyName, once({ crowd: [1, 120] }), settle, drain],
});

export const recoveries = histories("recoveries", Buckets, {
  count: 6,
  setting: limits(between(1, 2), oneOf(0.02, 0.4), oneOf(2, 3)),
  phases: ({ capacity }) =>
    repeated(
      3,
      [
        1,
        2,
        {
          take: [
            1,
            { on, pace: weighted([2, alone], [1, overlapping]), command: sometimes(0.4, failing(0, 3)) },
          ],
        },
      ],
      down,
      [0, 2, { takeMany: [1, { on, times: magnitude(1, 8), gapMs: magnitude(1, HOUR_MS) }] }],
      once({ takeMany: [1, { on: 0, step: 1, times: 3 }] }),
      once({ up: [1, { isEmpty: oneOf(false, true), thenMs: RECOVERY_MS + 10 }] }),
      drain,
      once({ takeMany: [1, { on: 0, step: 1, times: 3 }] }),
      once({ refill: [1, capacity + 0.5] }),
    ),
});
