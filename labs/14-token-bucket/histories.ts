import { actionsOf, between, failing, fields, histories, HOUR_MS, idleUntil, inRounds } from "cachelab/spec";
import { magnitude, oneOf, overlapping, PLAIN_NAMES, racing, Scene, someOf, sometimes } from "cachelab/spec";
import { stalling, unanswered, weighted, type Choice, type Manner, type Phase } from "cachelab/spec";
import { Bucket, type Take } from "./model";
import type * as Answer from "./starter";

type Limit = Answer.Limit;
/** `times` calls, `gapMs` apart, each on the instance `step` places after the last. */
type Request = Manner & { bucket?: number; times?: number; step?: number; gapMs?: number };

// The README's second, and time for a command that was already failing.
const RECOVERY_MS = 1025;
const LINGER_MS = 60_000;
export const NAMES = ["client-one", "client-two", ...PLAIN_NAMES];

export class Buckets extends Scene<typeof Answer, Limit> {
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

  async take({ bucket = 0, times = 1, step = 0, gapMs = 0, ...manner }: Request): Promise<void> {
    const { capacity, perSecond, instances } = this.setting;
    const limit =
      bucket === 1 ? { capacity: capacity + instances, perSecond: perSecond / 2, instances } : this.setting;
    for (let index = 0; index < times; index++) {
      const on = (manner.on + step * index) % instances;
      await this.perform({ ...manner, on }, (a) => a.tryTake(NAMES[bucket] ?? `user ${bucket}`, limit));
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

  async up(isEmpty: boolean): Promise<void> {
    if (!this.repair) return;
    await this.settle();
    if (isEmpty) this.loseData();
    this.repair();
    this.repair = undefined;
    await this.wait(RECOVERY_MS + 5);
  }

  /** A stalled call may have worked out its TTL before the stall. */
  private leavingTime(take: Take): number {
    const bucket = new Bucket(this.takes, { ...take, source: "shared" });
    const missing = bucket.capacity - bucket.lowest(take.endedAt, take.ended);
    return take.endedAt + take.ms + (1000 * missing) / bucket.perSecond + LINGER_MS + 1000;
  }
}

/** `share` is each instance's part of the capacity. */
const limits = (share: Choice<number>, perSecond: Choice<number>, instances: Choice<number>): Choice<Limit> =>
  fields({ capacity: share, perSecond, instances }).map((x) => ({
    ...x,
    capacity: x.capacity * x.instances,
  }));

/** Just past a whole number of tokens, just short of it, or in between. */
const near = (whole: Choice<number>): Choice<number> =>
  fields({ whole, by: oneOf(0.06, -0.06, 0.5, -0.3) }).map((x) => x.whole + x.by);

const act = actionsOf<Buckets>();
const [on, few, slowRate] = [between(0, 2), between(1, 2), oneOf(0.02)];
const anyRate = oneOf(1, 0.4, 3.5, 0.0005, 0.03, 7, 45, 0.0001);
const anyLimit = limits(between(1, 3), anyRate, oneOf(2, 3, 1));
const single = { capacity: 1, perSecond: 0.02, instances: 1 };
const [take, drain, drainA] = [act("take", { on }), act("drain", { on }), act("drain", { on: 0 })];
const [settle, down] = [act("settle"), act("down", oneOf(0, 0, 20))];
const everyName = NAMES.map((_, bucket) => act("drain", { on: 0, bucket }));
const everyInstance = act("take", { on: 0, step: 1, times: 3 });

/** The bucket is asked often or not at all while it refills, and drained just before or after a token is due. */
function refilling({ perSecond }: Limit, where: Choice<number>): Phase<Buckets>[] {
  const gapMs = oneOf(0.04, 0.004, 0.3).map((tokens) => Math.ceil((1000 * tokens) / perSecond));
  const asking = act("take", { on: where, times: between(1, 8), gapMs });
  return [someOf(0, 1, asking), act("refill", near(few)), act("drain", { on: where })];
}

export const fresh = histories("fresh", Buckets, {
  count: 3,
  setting: limits(between(1, 3), slowRate, oneOf(2, 3, 1)),
  phases: () => inRounds(3, [act("take", { on: 0 }), act("drain", { on: 0, bucket: between(0, 1) })]),
});

export const names = histories("names", Buckets, { count: 1, setting: single, phases: () => everyName });

export const overload = histories("overload", Buckets, {
  count: 1,
  setting: { capacity: 6, perSecond: 4.5, instances: 2 },
  phases: () => [act("take", { on: 0, step: 1, times: 100, gapMs: 49 })],
});

export const refills = histories("refills", Buckets, {
  count: 10,
  setting: anyLimit,
  phases: (limit) => [act("wait", between(0, 999)), drain, ...inRounds(3, refilling(limit, on))],
});

export const large = histories("large", Buckets, {
  count: 1,
  setting: { capacity: 120, perSecond: 290, instances: 1 },
  phases: () => [act("take", { on, times: 110, pace: overlapping }), drain, act("refill", 45.5), drain],
});

export const rests = histories("rests", Buckets, {
  count: 6,
  setting: anyLimit,
  phases: ({ capacity }) => {
    const rest = act("refill", near(magnitude(1, 100).map((more) => capacity + more)));
    return inRounds(2, [take, rest, drain, act("refill", near(oneOf(1))), drain]);
  },
});

export const races = histories("races", Buckets, {
  count: 5,
  schedules: 8,
  setting: limits(few, slowRate, oneOf(2)),
  phases: () => [someOf(0, 1, take), someOf(3, 3, act("take", { on, pace: racing })), settle, drain],
});

export const bursts = histories("bursts", Buckets, {
  count: 6,
  setting: limits(oneOf(1), slowRate, oneOf(12, 3)),
  phases: ({ capacity }) => {
    const [times, pace] = [oneOf(capacity, capacity + 2), weighted([2, overlapping], [1, racing])];
    const burst = act("take", { on, bucket: oneOf(0, 0, 1), step: oneOf(1, 1, 0), times, pace });
    return [someOf(1, 2, burst), settle, drain];
  },
});

export const stalls = histories("stalls", Buckets, {
  count: 12,
  schedules: 4,
  setting: limits(few, oneOf(0.5, 0.02, 7, 0.07), oneOf(2)),
  phases: ({ capacity, perSecond }) => {
    // Long enough for the bucket to overflow, or too short for one token.
    const ms = perSecond < 0.05 ? 20_000 : Math.ceil((1000 * (capacity + 2)) / perSecond);
    const stall = [act("take", { on: 0, pace: stalling(ms, 3) }), act("wait", oneOf(ms - 100, ms - 100, 0))];
    const others = act("take", { on: 1, times: oneOf(1, capacity), pace: overlapping });
    return [someOf(0, 1, take, drain), ...stall, others, settle, drain];
  },
});

export const idling = histories("idling", Buckets, {
  count: 6,
  setting: limits(few, oneOf(0.7, 0.0005, 0.03, 0.0001, 45), oneOf(2)),
  phases: ({ capacity }) => {
    const looks = [act("rest", oneOf(false, true)), take, act("rest", false)];
    return [drain, act("refill", capacity - 0.06), drain, ...looks];
  },
});

export const outages = histories("outages", Buckets, {
  count: 8,
  setting: limits(between(1, 3), anyRate, oneOf(2, 3)),
  phases: (limit) => {
    const burst = act("take", { on: 0, times: between(1, 4), pace: overlapping });
    const first = [
      someOf(0, 1, take),
      down,
      burst,
      settle,
      drainA,
      ...inRounds(2, refilling(limit, oneOf(0))),
    ];
    const second = [act("up", false), act("take", { on: 0 }), down, drainA];
    const rest = act("refill", near(magnitude(2, 100)));
    return [...first, ...second, rest, drainA, act("drain", { on, bucket: between(0, 1) })];
  },
});

export const localNames = histories("local names", Buckets, {
  count: 1,
  setting: single,
  phases: () => [act("down", 0), ...everyName, act("crowd", 120), settle, drain],
});

export const recoveries = histories("recoveries", Buckets, {
  count: 5,
  setting: limits(few, oneOf(0.02, 0.4), oneOf(2, 3)),
  phases: ({ capacity }) => {
    const before = act("take", { on, command: sometimes(0.4, failing(0, 3)) });
    const during = someOf(0, 1, act("take", { on, times: between(1, 10), gapMs: magnitude(100, HOUR_MS) }));
    const after = [act("up", oneOf(false, true)), drain, everyInstance, act("refill", capacity + 0.5)];
    const blip = [act("take", { on, bucket: 1, command: unanswered() }), act("wait", RECOVERY_MS + 5), drain];
    return [...inRounds(3, [before, down, during, everyInstance, ...after]), ...blip];
  },
});
