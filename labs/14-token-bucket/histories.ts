import { between, failing, fields, histories, HOUR_MS, idleUntil, magnitude, oneOf } from "cachelab/spec";
import { overlapping, PLAIN_NAMES, racing, repeated, Scene, scriptFor, someOf } from "cachelab/spec";
import {
  sometimes,
  stalling,
  unanswered,
  weighted,
  type Choice,
  type Manner,
  type Phases,
} from "cachelab/spec";
import { Bucket, RECOVERY_MS, takesOf } from "./model";
import type * as Answer from "./starter";

type Limit = Answer.Limit;
/** `times` calls, `gapMs` apart, each `step` instances on from the last. Beyond `NAMES`, each has a name of its own. */
type Request = Manner & { bucket?: number; times?: number; step?: number; gapMs?: number };

// The README's minute, and a second for a TTL that is rounded up.
const LINGER_MS = 61_050;
export const NAMES = ["client-one", "client-two", ...PLAIN_NAMES];

export class Buckets extends Scene<typeof Answer, Limit> {
  /** What Redis held after each `rest`: a key's name, and then the names of its fields. */
  readonly looks: { at: number; isOtherBusy: boolean; contents: string[][] }[] = [];
  private repair: (() => void) | undefined;

  override wait(ms: number): Promise<void> {
    return idleUntil(this, this.world.now + ms);
  }

  async take({ bucket = 0, times = 1, step = 0, gapMs = 0, ...manner }: Request): Promise<void> {
    const { capacity, perSecond, instances } = this.setting;
    const other = { capacity: capacity + instances, perSecond: perSecond / 2, instances };
    for (let index = 0; index < times; index++) {
      const on = (manner.on + step * index) % instances;
      const name = NAMES[bucket] ?? `user ${bucket + index}`;
      await this.perform({ ...manner, on }, (a) => a.tryTake(name, bucket === 1 ? other : this.setting));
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

  /** Waits until the last call's bucket would hold this many tokens, if it had no ceiling. */
  async refill(tokens: number): Promise<void> {
    const takes = takesOf(this);
    if (takes.length === 0) return;
    const bucket = new Bucket(takes, takes.at(-1)!);
    await this.wait(Math.ceil((1000 * (tokens - bucket.lowest(this.world.now))) / bucket.perSecond));
  }

  /** Waits until the first bucket has been full for a minute, while another may be in use, and looks at Redis. */
  async rest(isOtherBusy: boolean): Promise<void> {
    await this.settle();
    const { redis } = this.world;
    const takes = takesOf(this);
    const fullTimes = takes.map((take) => {
      const bucket = new Bucket(takes, take);
      const missing = bucket.capacity - bucket.lowest(take.endedAt, take.ended);
      return isOtherBusy && take.name !== NAMES[0] ? 0 : take.endedAt + (1000 * missing) / bucket.perSecond;
    });
    const dueAt = Math.max(0, ...fullTimes) + LINGER_MS;
    for (const partsLeft of [3, 2, 1]) {
      if (isOtherBusy) await this.take({ on: 0, bucket: 1 });
      await this.wait(Math.ceil((dueAt - this.world.now) / partsLeft));
    }
    const contents = [];
    for (const key of (await redis.keys("*")).sort()) {
      const type = await redis.type(key);
      const parts = type === "hash" ? redis.hkeys(key) : type === "zset" ? redis.zrange(key, 0, -1) : [];
      contents.push([key, ...(await parts)]);
    }
    this.looks.push({ at: this.world.now, isOtherBusy, contents });
  }

  /** Redis is down until `up`. */
  async down(timeoutMs: number): Promise<void> {
    if (this.repair) return;
    await this.wait(1);
    const outage = this.trouble({ kind: "outage", causesErrors: true }, 0);
    outage.endedAt = Infinity;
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

const { take, drain, refill, rest, down, up, wait, settle } = scriptFor<Buckets>();
const [on, few, slowRate] = [between(0, 2), between(1, 2), oneOf(0.02)];
const anyRate = oneOf(1, 0.4, 3.5, 0.0005, 0.03, 7, 45, 0.0001);
const anyLimit = limits(between(1, 3), anyRate, oneOf(2, 3, 1));

/** The bucket is asked often or not at all while it refills, and drained just before or after a token is due. */
function refilling({ perSecond }: Limit, on: Choice<number> | number): Phases<Buckets> {
  const gapMs = oneOf(0.04, 0.004, 0.3).map((tokens) => Math.ceil((1000 * tokens) / perSecond));
  return [take({ on, times: between(1, 8), gapMs }, 0, 1), refill(near(few)), drain({ on })];
}

/** A second bucket, with options of its own, refills beside the first. */
const neighbour = [drain({ on: 0, bucket: 1 }), refill(near(few)), drain({ on: 0, bucket: 1 })];
const everyName = NAMES.map((_, bucket) => drain({ on: 0, bucket }));
const crowd = take({ on: 0, bucket: NAMES.length, times: 120 - NAMES.length, pace: overlapping });
const strangers = [crowd, settle(), drain({ on: 0 })];

/** Every lookalike name, with Redis and without. The first must still be empty after a hundred others. */
export const names = histories("names", Buckets, {
  count: 1,
  setting: { capacity: 1, perSecond: 0.0001, instances: 1 },
  phases: [everyName, strangers, down(0), everyName, strangers],
});

/** Steady overload, for the plot. Small errors add up here. */
export const overload = histories("overload", Buckets, {
  count: 1,
  setting: { capacity: 6, perSecond: 4.5, instances: 2 },
  phases: [take({ on: 0, step: 1, times: 80, gapMs: 49 })],
});

/** The largest bucket, whose tokens come a fraction of a millisecond off the beat. */
export const large = histories("large", Buckets, {
  count: 1,
  setting: { capacity: 120, perSecond: 290, instances: 1 },
  phases: [take({ on, times: 115, pace: overlapping }), settle(), refill(35.5), drain({ on })],
});

/** The bucket that takes longest to fill, two weeks, is drained just before it has. */
export const slowest = histories("slowest", Buckets, {
  count: 1,
  setting: { capacity: 120, perSecond: 0.0001, instances: 12 },
  phases: [drain({ on }), refill(119.5), drain({ on })],
});

/** Asked so often that each refill is under half of the fourth decimal, until together they exceed the allowance. */
export const trickle = histories("trickle", Buckets, {
  count: 1,
  setting: { capacity: 1, perSecond: 0.0001, instances: 1 },
  phases: [take({ on, times: 500, gapMs: 489 }), refill(0.975), drain({ on }), refill(1.021), drain({ on })],
});

/** An emptied bucket refills again and again. */
export const refills = histories("refills", Buckets, {
  count: 8,
  setting: anyLimit,
  phases: (limit) => {
    const rounds = [refilling(limit, on), refilling(limit, on), neighbour, drain({ on })];
    return [wait(between(0, 999)), drain({ on }), rounds];
  },
});

/** A bucket overflows. What spilled must not show in the next drain, nor speed up the token after it. */
export const rests = histories("rests", Buckets, {
  count: 5,
  setting: anyLimit,
  phases: ({ capacity }) => {
    const overflow = refill(near(magnitude(1, 100).map((more) => capacity + more)));
    return repeated(2, take({ on }), overflow, drain({ on }), refill(near(oneOf(1))), drain({ on }));
  },
});

/** Three calls in any order, or a dozen in step, on one instance or several. */
export const races = histories("races", Buckets, {
  count: 9,
  schedules: 6,
  setting: weighted([1, limits(few, slowRate, oneOf(2))], [1, limits(oneOf(1), slowRate, oneOf(12, 12, 3))]),
  phases: ({ capacity, instances }) => {
    const burst = { on, step: oneOf(1, 1, 0), times: oneOf(capacity, capacity + 2), pace: overlapping };
    const calls = instances === 2 ? take({ on, pace: racing }, 3) : take(burst);
    const other = take({ on, bucket: 1, pace: overlapping }, 0, 1);
    return [take({ on, bucket: between(0, 1) }, 0, 1), other, calls, settle(), drain({ on })];
  },
});

/** A call stalls at any step, and others come at the start of the stall or near its end. */
export const stalls = histories("stalls", Buckets, {
  count: 12,
  schedules: 4,
  setting: limits(few, oneOf(0.5, 0.02, 0.02, 7, 0.07), oneOf(2)),
  phases: ({ capacity, perSecond }) => {
    // Too short for one token, or long enough to overflow, as the README says.
    const ms = perSecond < 0.05 ? 20_000 : Math.ceil((1000 * (capacity + 2)) / perSecond);
    const stall = [take({ on: 0, pace: stalling(ms, 3) }), wait(oneOf(ms - 100, ms - 100, 0))];
    const others = take({ on: 1, times: oneOf(1, capacity), pace: overlapping });
    return [someOf(0, 1, take({ on }), drain({ on })), stall, others, settle(), drain({ on: 1 })];
  },
});

/** A bucket is drained just before it is full, and then left alone, empty or one token short. */
export const idling = histories("idling", Buckets, {
  count: 5,
  setting: limits(few, oneOf(0.7, 0.0005, 0.03, 0.0001, 45), oneOf(2)),
  phases: ({ capacity }) => {
    const looks = [rest(oneOf(false, true)), take({ on }), rest(false)];
    return [drain({ on }), refill(capacity - 0.06), drain({ on }), looks];
  },
});

/** Two outages, short or of hours, and then one lost reply. */
export const outages = histories("outages", Buckets, {
  count: 7,
  setting: limits(between(1, 3), anyRate, oneOf(2, 3)),
  phases: (limit) => {
    const [drainFirst, everyInstance] = [drain({ on: 0 }), take({ on: 0, step: 1, times: 3 })];
    const before = [take({ on, command: sometimes(0.4, failing(0, 3)) }), down(oneOf(0, 0, 20))];
    const atOnce = take({ on: 0, bucket: oneOf(0, 0, 1), times: between(1, 4), pace: overlapping }, 1, 2);
    const burst = [atOnce, settle(), drainFirst];
    const asking = take({ on: 0, times: between(1, 10), gapMs: magnitude(100, HOUR_MS) });
    const later = [someOf(1, 1, refill(near(magnitude(2, 100))), asking), drainFirst, everyInstance];
    const after = [up(oneOf(false, true)), drain({ on }), everyInstance, refill(oneOf(0, 10))];
    const blip = [take({ on: 0, bucket: 1, command: unanswered() }), wait(RECOVERY_MS + 5), drainFirst];
    const outage = (during: Phases<Buckets>): Phases<Buckets> => [before, burst, during, later, after];
    return [outage(refilling(limit, 0)), outage(neighbour), blip];
  },
});

/** Over a hundred failures in a row, each after a tiny refill, must neither lose fractions nor put off the return. */
export const longOutage = histories("long outage", Buckets, {
  count: 1,
  setting: { capacity: 120, perSecond: 0.03, instances: 12 },
  phases: [
    [down(0), drain({ on: 0 }), take({ on: 0, times: 100, gapMs: 180 })],
    [refill(0.975), drain({ on: 0 }), refill(1.025), drain({ on: 0 }), up(false), take({ on: 0, times: 2 })],
  ],
});
