import {
  around,
  between,
  histories,
  HOUR_MS,
  idleUntil,
  IN_FLIGHT_MS,
  magnitude,
  oneOf,
  overlapping,
} from "cachelab/spec";
import { ProductScene, racing, repeated, slow, sometimes, stalling, weighted } from "cachelab/spec";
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
const on = between(0, 1);
const once = (actions: Phase<Cache>[2]): Phase<Cache> => [1, 1, actions];
const look = once({ look: [1, { on }] });
const fill = (step: Choice<number> | number): Phase<Cache> => once({ fill: [1, { on, step }] });
const invalidate = (step: Choice<number> | number): Phase<Cache> => once({ invalidate: [1, { on, step }] });
const anyWrite = (request: Shape<Request>): Phase<Cache>[2] => ({
  fill: [1, request],
  invalidate: [1, request],
});
const MARGIN_MS = SLACK_MS + 200;
const later = once({
  reach: [1, weighted([2, 0], [3, around(MARGIN_MS, REFUSAL_MS, ROW_MS)], [1, magnitude(1, 3 * HOUR_MS)])],
});
const earlier: Phase<Cache>[] = [[0, 1, anyWrite({ on, step: between(0, 1) })], later];

export const lifetimes = histories("lifetimes", Cache, {
  count: 8,
  setting,
  phases: () => [
    look,
    ...earlier,
    ...repeated(
      2,
      fill(1),
      look,
      once({ reach: [1, ROW_MS - MARGIN_MS] }),
      look,
      once({ reach: [1, ROW_MS + MARGIN_MS] }),
      look,
    ),
  ],
});

export const replacements = histories("replacements", Cache, {
  count: 10,
  setting,
  phases: () => [
    fill(between(0, 2)),
    look,
    ...repeated(3, once({ reach: [1, oneOf(0, 0, 100_000, ROW_MS - MARGIN_MS)] }), fill(between(0, 3)), look),
  ],
});

export const refusals = histories("refusals", Cache, {
  count: 16,
  setting,
  phases: () => [
    ...earlier,
    once({ invalidate: [1, { on, step: 2, command: sometimes(0.3, slow(50)) }] }),
    once({ lookUp: [1, { on }] }),
    once({ reach: [1, oneOf(0, REFUSAL_MS - MARGIN_MS, REFUSAL_MS - MARGIN_MS)] }),
    fill(between(0, 1)),
    look,
    [0, 1, { reach: [1, oneOf(2 * REFUSAL_MS, ROW_MS - MARGIN_MS)] }],
    look,
    fill(between(2, 3)),
    look,
  ],
});

export const repeats = histories("repeats", Cache, {
  count: 16,
  setting,
  phases: () => [
    once(anyWrite({ on, step: 2 })),
    look,
    ...repeated(
      2,
      once({ reach: [1, oneOf(0, 0, 25_000, 100_000, HOUR_MS)] }),
      [0, 1, { fill: [1, { on, step: 1 }] }],
      look,
      invalidate(oneOf(2, 2, 1, 0)),
      look,
      fill(between(0, 2)),
      look,
    ),
    once({ wait: [1, 400_000] }),
    look,
  ],
});

const product = weighted([2, 0], [1, between(1, 5)]);
export const mixed = histories("mixed", Cache, {
  count: 8,
  setting,
  phases: () => [
    ...[0, 1, 2, 3].flatMap((round): Phase<Cache>[] => [
      [1, 3, anyWrite({ on, product, step: between(round, round + 2) })],
      [1, 2, { look: [1, { on, product }] }],
      later,
    ]),
    ...[0, 1, 2, 3, 4, 5].map((each) => once({ lookUp: [1, { on, product: each }] })),
  ],
});

/** What the calls left, and whether an older row can get in after them. */
const aftermath = [look, fill(between(1, 2)), look];
const start: Phase<Cache> = [0, 1, anyWrite({ on, step: 0 })];
const racer = (step: number): Phase<Cache> => once(anyWrite({ on, step, pace: racing }));

export const races = histories("races", Cache, {
  count: 16,
  schedules: 8,
  setting: { firstVersion: 8, order: oneOf([1, 2], [2, 3], [3, 2], [2, 1], [2, 2]) },
  phases: ({ order = [] }) => [
    start,
    [0, 1, { look: [1, { on }] }],
    ...order.map(racer),
    [0, 1, { lookUp: [1, { on, pace: racing }] }],
    look,
    fill(Math.max(...order) - 1),
    look,
  ],
});

export const crowds = histories("crowds", Cache, {
  count: 6,
  setting,
  phases: () => [
    once({ crowd: [1, { calls: oneOf(12, 4), endsWith: oneOf("fill", "invalidate") }] }),
    look,
    [4, 8, anyWrite({ on, product: between(1, 2), step: between(0, 3), pace: overlapping })],
    once({ look: [1, { on, product: 1 }] }),
    once({ look: [1, { on, product: 2 }] }),
  ],
});

export const stalls = histories("stalls", Cache, {
  count: 16,
  schedules: 5,
  setting,
  phases: () => [
    start,
    once(anyWrite({ on: 0, step: oneOf(1, 2, 3), pace: stalling(oneOf(1500, 300, 50_000), 4) })),
    once(anyWrite({ on: 1, step: 2 })),
    once({ lookUp: [1, { on: 1 }] }),
    ...aftermath,
  ],
});
