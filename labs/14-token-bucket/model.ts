import { about, type CallRecord } from "cachelab/spec";
import type { Buckets } from "./histories";
import type { Limit } from "./starter";

// The README's second, and time for a command that was already failing.
export const RECOVERY_MS = 1025;
export const ANSWER_MS = 50;
const SLACK_MS = 10;
const SLACK_TOKENS = 0.02;

export interface Take extends CallRecord {
  name: string;
  limit: Limit;
  /** Which bucket it has to use. Near a failure of Redis it may use either. */
  source: "shared" | "local" | "either";
  /** How often its bucket may have started afresh: a local one with each outage, the shared one with each loss of data. */
  era: number;
}

/** Whether a stalled call ended with its command still on the way, as one does that has a timeout of its own. */
const gaveUp = ({ world }: Buckets, { instance, ms, ended, endedAt }: CallRecord): boolean =>
  ms > ANSWER_MS &&
  world
    .steps()
    .some((step) => step.instance === instance && step.moment > ended && step.at <= endedAt + SLACK_MS);

export const takesOf = (scene: Buckets): Take[] =>
  scene.calls.map((call) => {
    const past = scene.troubles.filter(({ startedAt }) => startedAt <= call.endedAt);
    const outages = past.filter(({ kind }) => kind === "outage");
    const isDown = outages.some((each) => each.startedAt < call.startedAt && call.endedAt < each.endedAt);
    const isShaky = past.some((each) => each.causesErrors && call.startedAt <= each.endedAt + RECOVERY_MS);
    const source = isDown ? "local" : isShaky || gaveUp(scene, call) ? "either" : "shared";
    const era = (isDown ? outages : past.filter(({ kind }) => kind === "loss")).length;
    return Object.assign(call, { name: call.args[0], limit: call.args[1], source, era }) as Take;
  });

/**
 * One bucket of the README. A call takes effect at some time between its start and its end, so the level is
 * known only between two bounds: the highest from the calls that surely took a token, the lowest from all that may have.
 */
export class Bucket {
  readonly capacity: number;
  readonly perSecond: number;
  private readonly takers: Take[];
  private readonly suspects: Take[];

  /** The bucket that `call` uses. */
  constructor(
    calls: Take[],
    private readonly call: Take,
  ) {
    const isLocal = call.source === "local";
    const shares = isLocal ? call.limit.instances : 1;
    this.capacity = call.limit.capacity / shares;
    this.perSecond = call.limit.perSecond / shares;
    const near = calls.filter(
      ({ name, instance }) => name === call.name && (!isLocal || instance === call.instance),
    );
    const granted = near.filter(({ source, value }) => source === call.source && value === true);
    this.takers = granted.filter(({ era }) => era === call.era);
    // A call that met a failure may have spent a token and never heard so.
    const doubtful = near.filter(({ source, value }) => source === "either" && (value || !isLocal));
    this.suspects = [...granted, ...doubtful];
  }

  /** The fewest tokens that it may hold at this time, after the calls begun before `moment`, if refills fall short by `slack`. */
  lowest(time: number, moment: number = Infinity, slack: number = 0): number {
    const ends = this.suspects
      .filter(({ began }) => began < moment)
      .map(({ endedAt }) => endedAt || time)
      .sort((a, b) => b - a);
    return Math.min(
      this.capacity,
      ...ends.map((end, later) => this.capacity - later - 1 + Math.max(this.refill(time - end) - slack, 0)),
    );
  }

  /** The call was given a token only if one may have been there, and refused only if none may have been. */
  check(): void {
    const { call, capacity, perSecond } = this;
    const values = { name: call.name, capacity, perSecond };
    const slack = SLACK_TOKENS + this.refill(SLACK_MS);
    if (call.value === false) {
      const tokens = this.lowest(call.startedAt, call.ended);
      return about(call).must(
        this.lowest(call.startedAt, call.ended, slack) < 1,
        "The call for {name} on {on} at {at} ms was refused, though its bucket (capacity {capacity}, {perSecond} a second) should have held at least {tokens}.",
        { ...values, tokens: Math.floor(100 * tokens) / 100 },
      );
    }
    const starts = this.takers
      .filter(({ ended }) => ended <= call.ended)
      .map(({ startedAt }) => startedAt)
      .sort((a, b) => b - a);
    for (const [later, from] of starts.entries()) {
      const most = capacity + this.refill(call.endedAt - from);
      about(call).must(
        later + 1 <= most + slack,
        "From {from} ms to {to} ms, the tokens given for {name} came to {given}. The bucket (capacity {capacity}, {perSecond} a second) had at most {most} to give.",
        { ...values, from, to: call.endedAt, given: later + 1, most: Math.floor(100 * most) / 100 },
      );
    }
  }

  private refill(ms: number): number {
    return (this.perSecond * ms) / 1000;
  }
}
