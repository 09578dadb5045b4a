import { contracts, histogram, must, type CallRecord, type LabWorld } from "cachelab/spec";
import type * as Answer from "./starter";

type World = LabWorld<typeof Answer>;
type Servers = ReturnType<World["instances"]>;
export type Range = [baseSeconds: number, ratio: number, keys: number];

const READ_TTLS =
  "local ttls = {} for i, key in ipairs(KEYS) do ttls[i] = redis.call('PTTL', key) end return ttls";

/** Any of `writers` may have set it, at any moment of that call, so each bound is measured from the kinder end. */
export function livesInRange(call: CallRecord, expiresAt: number, writers: CallRecord[] = [call]): void {
  const fits = ({ args, startedAt, endedAt }: CallRecord): boolean => {
    const { baseSeconds, ratio } = args[2] as Answer.JitterOptions;
    return (
      expiresAt + 1 >= startedAt + baseSeconds * 1000 &&
      expiresAt - 1 <= endedAt + baseSeconds * 1000 * (1 + ratio)
    );
  };
  const [key, , { baseSeconds: from, ratio }] = call.args as [string, string, Answer.JitterOptions];
  must(
    writers.some(fits),
    "{key} lives {seconds} s. With baseSeconds {from} and ratio {ratio}, it must live between {from} and {to} s.",
    { key, seconds: (expiresAt - call.endedAt) / 1000, from, ratio: String(ratio), to: from * (1 + ratio) },
  );
}

/** Sets new keys at the same moment, shared among the instances, and gives each call with its key's expiry. */
export async function setBatch(
  world: World,
  servers: Servers,
  [baseSeconds, ratio, count]: Range,
): Promise<[CallRecord, number][]> {
  // Not from the seed, which would then decide how evenly a hash of the key spreads.
  const firstId = 410_000 + world.steps().length;
  const keys = Array.from({ length: count }, (_, index) => `product:${firstId + index}`);
  const calls = keys.map((key, index) =>
    servers[index % servers.length].setWithJitter(key, "x", { baseSeconds, ratio }),
  );
  await Promise.all(calls);
  const ttls = (await world.redis.eval(READ_TTLS, count, ...keys)) as number[];
  const key = keys.find((_, index) => ttls[index] < 0);
  must(!key, "After its call, {key} is missing or has no TTL.", { key });
  return calls.map((call, index) => [call, world.now + ttls[index]]);
}

/** Plots the first range that is uneven, or else the last. */
export async function spreadEvenly(world: World, instances: number, ranges: Range[]): Promise<void> {
  const servers = world.instances(instances);
  let chart;
  try {
    for (const [from, ratio, first] of ranges) {
      const to = from + from * ratio;
      const draw = async (count: number): Promise<number[]> =>
        (await setBatch(world, servers, [from, ratio, count])).map(([call, expiresAt]) =>
          Math.min(Math.max((expiresAt - call.endedAt) / 1000, from), to),
        );
      chart = undefined;
      const keys = await contracts.sampleSpread(draw, first, from, to);
      const labels = { title: `When your ${keys.length} keys expire`, x: "lifetime (s)", y: "keys" };
      chart = histogram({ ...labels, series: { keys }, binWidth: (to - from) / 10, from, to });
      contracts.lifetimesSpreadEvenly(keys, from, to);
    }
    // One chart is enough for a pass.
    if (instances > 1) chart = undefined;
  } finally {
    if (chart) world.plot(chart);
  }
}
