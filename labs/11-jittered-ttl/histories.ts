import { alone, between, crashing, histories, LOOKALIKE_NAMES, magnitude, oneOf } from "cachelab/spec";
import { overlapping, Scene, scriptFor, slow, sometimes, weighted } from "cachelab/spec";
import type { Call, KeyLog, Manner } from "cachelab/spec";
import type * as Answer from "./starter";

export const YEAR_S = 365 * 86_400;

export type Write = Call & { args: [key: string, value: string, options: Answer.JitterOptions] };
type Request = Manner & Answer.JitterOptions & { name: string; value: string };
type Old = "nothing" | "a list" | "no TTL" | number;

export class Cache extends Scene<typeof Answer> {
  declare readonly calls: Write[];
  readonly keys: KeyLog = this.world.watchKeys();
  private readonly prefix = `page:${this.world.random.int(1, 999)}:`;

  set({ name, value, baseSeconds, ratio, ...manner }: Request): Promise<void> {
    return this.perform(manner, (a) => a.setWithJitter(this.prefix + name, value, { baseSeconds, ratio }));
  }

  /** Someone else changes the key of the last call, and the same call is made again. A number is a TTL in ms. */
  async repeatOver(old: Old): Promise<void> {
    const last = this.calls.at(-1);
    if (!last) return;
    const [{ redis }, [key, value, options]] = [this.world, last.args];
    await this.settle();
    await (typeof old === "number" ? redis.set(key, value, "PX", old) : redis.del(key));
    if (old === "a list") await redis.rpush(key, "old");
    if (old === "no TTL") await redis.set(key, "old");
    await this.perform({ on: 0 }, (a) => a.setWithJitter(key, value, options));
  }
}

const { set, repeatOver, wait } = scriptFor<Cache>();
const request = {
  on: weighted([3, 0], [1, between(1, 2)]),
  name: weighted([1, "home"], [1, oneOf(...LOOKALIKE_NAMES)]),
  value: oneOf('{"price": 12}', "", " 茶壶 ", "0", "007", "null", "a\r\nb"),
  baseSeconds: magnitude(1, YEAR_S),
  ratio: oneOf(0.1, 0, 0, 1, 0.9, 0.234, 0.001, 1e-7),
  pace: weighted([2, alone], [1, overlapping]),
  command: sometimes(0.3, slow(magnitude(1, 200), 1)),
};
const old = oneOf<Old>("nothing", "no TTL", "a list", 1000, 3000 * YEAR_S);

/** Calls that may be slow or overlap, over any old entry, even one that expires between two commands. */
export const setting = histories("setting", Cache, {
  count: 7,
  phases: [
    set(request, 2, 3),
    repeatOver(old, 2),
    repeatOver(between(1, 3)),
    wait(magnitude(1, 4_000_000)),
    set(request, 2, 3),
  ],
});

/** An instance crashes in a call, and another makes it again. */
export const crashes = histories("crashes", Cache, {
  count: 3,
  phases: [set({ ...request, on: 0, name: "home", pace: crashing(2) }, 2), repeatOver(old)],
});
