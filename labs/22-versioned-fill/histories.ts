import { actionsOf, around, between, histories, HOUR_MS, idleUntil, IN_FLIGHT_MS } from "cachelab/spec";
import { inRounds, magnitude, oneOf, overlapping, ProductScene, racing, slow } from "cachelab/spec";
import { someOf, sometimes, stalling, weighted } from "cachelab/spec";
import type { CallRecord, Choice, Manner, Phase, Product, Shape } from "cachelab/spec";
import { Model, REFUSAL_MS, ROW_MS, SLACK_MS, type Breach, type Write } from "./model";
import type * as Answer from "./starter";

/** `step` counts versions from the history's first. */
type Request = Manner & { product?: number; step: number };

const LANDING_MS = 30;
const ODD_FIELDS = [
  {},
  { name: 'a:b|c "商品" {1}', price: 9.95 },
  {},
  { name: "", price: 0 },
  { name: "null" },
];

export class Cache extends ProductScene<typeof Answer, { firstVersion: number; order?: readonly number[] }> {
  private found: Breach[] | undefined;
  private lastWriteAt = 0;

  /** The first lookUp of each id that the README does not allow. */
  get breaches(): Breach[] {
    return (this.found ??= this.ids.flatMap((id) => {
      const calls = this.calls.filter(({ args: [first] }) => ((first as Product).id ?? first) === id);
      const lookUps = calls.filter(
        ({ functionName, state }) => functionName === "lookUp" && state === "resolved",
      );
      const writes = calls
        .filter(({ functionName }) => functionName !== "lookUp")
        .map((call) => this.asWrite(call, id));
      const model = new Model(this, writes, lookUps);
      return lookUps.map((lookUp) => model.breachBy(lookUp)).find(Boolean) ?? [];
    }));
  }

  override wait(ms: number): Promise<void> {
    return idleUntil(this, this.world.now + ms);
  }

  fill({ product = 0, step, ...manner }: Request): Promise<void> {
    const row = {
      ...this.world.db.row(this.ids[product % 4])!,
      ...ODD_FIELDS[step % 5],
      id: this.ids[product],
    };
    this.lastWriteAt = this.world.now;
    return this.perform(manner, (a) => a.fill({ ...row, version: this.setting.firstVersion + step }));
  }

  invalidate({ product = 0, step, ...manner }: Request): Promise<void> {
    this.lastWriteAt = this.world.now;
    return this.perform(manner, (a) => a.invalidate(this.ids[product], this.setting.firstVersion + step));
  }

  lookUp({ product = 0, ...manner }: Manner & { product?: number }): Promise<void> {
    return this.perform(manner, (a) => a.lookUp(this.ids[product]));
  }

  /** A lookUp once every fill has landed. */
  async look(request: Manner & { product?: number }): Promise<void> {
    await this.settle();
    await this.wait(LANDING_MS);
    await this.lookUp(request);
  }

  /** Waits until this long after the last fill or invalidation. */
  reach(ms: number): Promise<void> {
    return idleUntil(this, this.lastWriteAt + ms);
  }

  /** Ever higher versions at once, each from an instance of its own, so that the highest may lose every race but the last. */
  async crowd({ calls, endsWith }: { calls: number; endsWith: "fill" | "invalidate" }): Promise<void> {
    for (let step = 1; step <= calls; step++)
      await this[step === calls ? endsWith : "fill"]({ on: step, step, pace: { kind: "overlapping" } });
  }

  private asWrite(call: CallRecord, id: number): Write {
    const row = call.functionName === "fill" ? (call.args[0] as Product) : undefined;
    const landedAt = this.reachOf({ ...call, endedAt: call.endedAt + LANDING_MS - IN_FLIGHT_MS }).endedAt;
    return { ...call, id, row, version: row?.version ?? (call.args[1] as number), landedAt };
  }
}

// As text "10" sorts before "9", and the last two cross 31 and 32 bits.
const setting = { firstVersion: oneOf(8, 1, 9, 98, 999_998, 2 ** 31 - 2, 2 ** 32 - 2) };
const MARGIN_MS = SLACK_MS + 200;
const act = actionsOf<Cache>();
const on = between(0, 1);
const look = act("look", { on });
const fill = (step: Choice<number> | number): Phase<Cache> => act("fill", { on, step });
const write = (request: Shape<Request>): Phase<Cache> =>
  someOf(1, 1, act("fill", request), act("invalidate", request));
const reach = (...times: number[]): Phase<Cache> => act("reach", oneOf(...times));
const anyTime = weighted([2, 0], [3, around(MARGIN_MS, REFUSAL_MS, ROW_MS)], [1, magnitude(1, 3 * HOUR_MS)]);
const earlier = [someOf(0, 1, write({ on, step: between(0, 1) })), act("reach", anyTime)];
const [lastRefusal, lastHit] = [REFUSAL_MS - MARGIN_MS, ROW_MS - MARGIN_MS];

export const lifetimes = histories("lifetimes", Cache, {
  count: 8,
  setting,
  phases: () => [
    look,
    ...earlier,
    ...inRounds(2, [fill(1), look, reach(lastHit), look, reach(ROW_MS + MARGIN_MS), look]),
  ],
});

export const replacements = histories("replacements", Cache, {
  count: 8,
  setting,
  phases: () => inRounds(4, [fill(between(0, 3)), look, reach(0, 0, 100_000, lastHit)]),
});

export const refusals = histories("refusals", Cache, {
  count: 16,
  setting,
  phases: () => {
    const invalidation = act("invalidate", { on, step: 2, command: sometimes(0.3, slow(50)) });
    const lateFill = [reach(0, lastRefusal, lastRefusal), fill(between(0, 1)), look];
    const afterwards = [reach(0, 0, 2 * REFUSAL_MS, lastHit), look, fill(between(2, 3)), look];
    return [...earlier, invalidation, act("lookUp", { on }), ...lateFill, ...afterwards];
  },
});

export const repeats = histories("repeats", Cache, {
  count: 14,
  setting,
  phases: () => {
    const before = [reach(0, 0, 25_000, 100_000, HOUR_MS), someOf(0, 1, fill(1)), look];
    const round = [...before, act("invalidate", { on, step: oneOf(2, 2, 1, 0) }), fill(between(0, 2)), look];
    return [write({ on, step: 2 }), ...inRounds(2, round), act("wait", 400_000), look];
  },
});

const product = weighted([2, 0], [1, between(1, 5)]);
export const mixed = histories("mixed", Cache, {
  count: 6,
  setting,
  phases: () => [
    ...[0, 1, 2, 3].flatMap((round) => [
      someOf(1, 3, write({ on, product, step: between(round, round + 2) })),
      act("look", { on, product }),
      act("reach", anyTime),
    ]),
    fill(6),
    ...[0, 1, 2, 3, 4, 5].map((each) => act("look", { on, product: each })),
  ],
});

const start = someOf(0, 1, write({ on, step: 0 }));
export const races = histories("races", Cache, {
  count: 14,
  schedules: 8,
  setting: { firstVersion: 8, order: oneOf([1, 2], [2, 3], [3, 2], [2, 1], [2, 2]) },
  phases: ({ order = [] }) => {
    const racers = order.map((step) => write({ on, step, pace: racing }));
    return [start, ...racers, look, fill(Math.max(...order) - 1), look];
  },
});

export const crowds = histories("crowds", Cache, {
  count: 5,
  setting,
  phases: () => [
    act("crowd", { calls: oneOf(12, 12, 4), endsWith: oneOf("fill", "invalidate") }),
    look,
    someOf(4, 8, write({ on, product: between(1, 2), step: between(0, 3), pace: overlapping })),
    ...[1, 2].map((each) => act("look", { on, product: each })),
  ],
});

export const stalls = histories("stalls", Cache, {
  count: 16,
  schedules: 5,
  setting,
  phases: () => {
    const stalled = write({ on: 0, step: between(1, 3), pace: stalling(oneOf(1500, 300, 50_000), 4) });
    const beside = [act("lookUp", { on: 1 }), write({ on: 1, step: 2 }), act("lookUp", { on: 1 })];
    return [start, reach(100, 100, lastHit), stalled, ...beside, look, fill(between(1, 2)), look];
  },
});

/** A lookUp, during which the row is replaced, invalidated or expires. */
export const slowLookUps = histories("slow lookups", Cache, {
  count: 4,
  schedules: 4,
  setting,
  phases: () => {
    const stalled = act("lookUp", { on: 0, pace: stalling(3000, 2) });
    return [fill(0), reach(100, lastHit), stalled, someOf(0, 1, write({ on: 1, step: 1 })), look];
  },
});
