import { alone, between, crashing, histories, LOOKALIKE_NAMES, magnitude, oneOf } from "cachelab/spec";
import { overlapping, Scene, slow, sometimes, weighted } from "cachelab/spec";
import type { Call, KeyLog, Manner, Phase } from "cachelab/spec";
import type * as Answer from "./starter";

export const YEAR_S = 365 * 86_400;

export type Write = Call & { args: [key: string, value: string, options: Answer.JitterOptions] };
type Old = "nothing" | "a list" | "no TTL" | number;

export class Cache extends Scene<typeof Answer> {
  declare readonly calls: Write[];
  readonly keys: KeyLog = this.world.watchKeys();
  private readonly prefix = `page:${this.world.random.int(1, 999)}:`;

  set({
    name,
    value,
    baseSeconds,
    ratio,
    ...manner
  }: Manner & Answer.JitterOptions & { name: string; value: string }): Promise<void> {
    return this.perform(manner, (a) => a.setWithJitter(this.prefix + name, value, { baseSeconds, ratio }));
  }

  /** Someone else changes the key of the last call, and the same call is made again. A number is a TTL in seconds. */
  async repeatOver(old: Old): Promise<void> {
    const last = this.calls.at(-1);
    if (!last) return;
    const [{ redis }, [key, value, options]] = [this.world, last.args];
    await this.settle();
    await (typeof old === "number" ? redis.set(key, value, "EX", old) : redis.del(key));
    if (old === "a list") await redis.rpush(key, "old");
    if (old === "no TTL") await redis.set(key, "old");
    await this.perform({ on: 0 }, (a) => a.setWithJitter(key, value, options));
  }
}

const set = {
  on: weighted([3, 0], [1, between(1, 2)]),
  name: weighted([1, "home"], [1, oneOf(...LOOKALIKE_NAMES)]),
  value: oneOf('{"price": 12}', "", " 茶壶 ", "0", "007", "null", "a\r\nb"),
  baseSeconds: magnitude(1, YEAR_S),
  ratio: oneOf(0.1, 0, 0, 1, 0.9, 0.234, 0.001, 1e-7),
};

const old = oneOf<Old>("nothing", "no TTL", "a list", 1, 3 * YEAR_S);
const busy = {
  ...set,
  pace: weighted([2, alone], [1, overlapping]),
  command: sometimes(0.3, slow(magnitude(1, 200), 1)),
};
const phase: Phase<Cache> = [3, 4, { set: [4, busy], wait: [1, magnitude(1, 4_000_000)] }];

export const setting = histories("setting", Cache, {
  count: 7,
  phases: () => [phase, [2, 2, { repeatOver: [1, old] }], phase],
});

export const crashes = histories("crashes", Cache, {
  count: 3,
  phases: () => [
    [2, 2, { set: [1, { ...set, on: 0, name: "home", pace: crashing(2) }] }],
    [1, 1, { repeatOver: [1, old] }],
  ],
});
