import { Redis } from "ioredis";
import { LabWorld } from "../../kit/rules/lab-world";
import { compile } from "../../kit/sandbox/compile";
import { Sandbox } from "../../kit/sandbox/sandbox";
import { startRedisServer } from "../../kit/services/redis-server";
import { lockstep, type Strategy } from "../../kit/sim/chooser";
import { noCoverage } from "../../kit/sim/coverage";
import type { Run } from "../../kit/sim/run";
import { search } from "../../kit/sim/search";
import { seeded } from "../../kit/sim/seeded";
import { withSimulator } from "../../kit/sim/shared-simulator";
import type { RunResult, Simulator } from "../../kit/sim/simulator";
import { World } from "../../kit/sim/world";
import { medianOf, report, seconds, timed } from "./measure";

const STEPS = 10_000;
const SETTINGS = { seed: 1, scope: "", limits: { movesPerCall: Infinity, movesPerRun: Infinity } };

const CODE = `
  export async function count({ redis }, times) { while (times--) await redis.incr("n"); }
  export async function read({ redis, db }) {
    if (!(await redis.get("price"))) await redis.set("price", (await db.getProduct(7)).price);
  }
  export async function update({ redis, db }, order, price) {
    for (const step of order) {
      await (step === "write" ? db.updateProduct(7, { price }) : step === "set" ? redis.set("price", price) : redis.del("price"));
    }
  }`;

interface Exports {
  count(env: never, times: number): Promise<void>;
  read(env: never): Promise<void>;
  update(env: never, order: string[], price: number): Promise<void>;
}

async function count(redis: Redis, times: number): Promise<void> {
  while (times--) await redis.incr("n");
}

async function bareRoundTripMs(): Promise<number> {
  const server = await startRedisServer();
  const redis = new Redis(server.socketPath);
  const ms = await medianOf(5, () => timed(() => count(redis, STEPS)));
  redis.disconnect();
  await server.stop();
  return ms / STEPS;
}

async function play(
  simulator: Simulator,
  scenario: (run: Run) => Promise<unknown>,
  strategy: Strategy = lockstep,
): Promise<RunResult> {
  const result = await simulator.run(scenario, strategy, SETTINGS);
  if (result.error) throw result.error;
  return result;
}

/** The four write orders against a reader and against a writer. Returns the time per step. */
async function knownAnswerSearch(
  simulator: Simulator,
  worldOf: (run: Run) => LabWorld<Exports>,
  forget: () => void,
): Promise<number> {
  const start = performance.now();
  let steps = 0;
  for (const order of ["write set", "set write", "delete write", "write delete"].map((text) =>
    text.split(" "),
  )) {
    for (const isWriter of [false, true]) {
      const scenario = async (run: Run): Promise<unknown> => {
        const world = worldOf(run);
        world.anyProduct({ id: 7 });
        if (isWriter) await world.redis.set("price", 10);
        const [a, b] = world.instances(2);
        await world.together(a.update(order, 20), isWriter ? b.update(order, 30) : b.read());
        return world.redis.get("price");
      };
      forget();
      const budget = { schedules: Infinity, random: 0, moves: Infinity };
      const runs = search((strategy) => play(simulator, scenario, strategy), budget, seeded(1), noCoverage());
      for await (const { moves } of runs) steps += moves;
    }
  }
  return (performance.now() - start) / steps;
}

async function jitterExperiment(run: Run, keys: number): Promise<void> {
  const world = new World(run);
  const cache = world.start(({ redis, random }) => ({
    set: (id: number) => redis.set(`product:${id}`, "x", "EX", random.int(3600, 4200)),
  }));
  await Promise.all(Array.from({ length: keys }, (_, id) => cache.set(id)));
  for (let second = 0; second <= 600; second++) await world.sleepUntil((3601 + second) * 1000);
  if ((await world.redis.dbsize()) > 0) throw new Error("some keys did not expire");
}

export async function benchSteps(): Promise<void> {
  const bareMs = await bareRoundTripMs();
  const trips = (ms: number): string =>
    `${(ms * 1000).toFixed(0)} µs, ${(ms / bareMs).toFixed(2)} round trips`;
  report("bare Redis round trip", trips(bareMs));
  const program = await compile({ entry: "bench.ts", read: () => Buffer.from(CODE) });

  await withSimulator(async (simulator) => {
    const sandboxed = {
      sandbox: new Sandbox(simulator.queryNames),
      program,
      siteOf: () => undefined,
      wantsSites: false,
    };
    const worldOf = (run: Run): LabWorld<Exports> =>
      new LabWorld(run, sandboxed, { charts: [], figures: [] });
    const forget = (): void => {
      simulator.redis.forgetReplies();
      sandboxed.sandbox.forgetTurns();
    };
    const time = (times: number, scenario: (run: Run) => Promise<unknown>): Promise<number> =>
      medianOf(times, () => {
        forget();
        return timed(() => play(simulator, scenario));
      });

    const plainMs =
      (await time(5, (run) =>
        worldOf(run)
          .start(({ redis }) => ({ go: () => count(redis, STEPS) }))
          .go(),
      )) / STEPS;
    report("one step of a long run, as in a notebook", trips(plainMs), plainMs <= 1.5 * bareMs);
    const guestMs = (await time(5, (run) => worldOf(run).instance().count(STEPS))) / STEPS;
    report("one step of a long run, in the sandbox", trips(guestMs), guestMs <= 1.5 * bareMs);
    const searchMs = await medianOf(21, () => knownAnswerSearch(simulator, worldOf, forget));
    report("one step of the known-answer search, in the sandbox", trips(searchMs), searchMs <= 3 * bareMs);

    const [small, large] = [
      await time(3, (run) => jitterExperiment(run, 10_000)),
      await time(3, (run) => jitterExperiment(run, 100_000)),
    ];
    report(
      "jitter, 100,000 keys against 10,000",
      `${seconds(large)} / ${seconds(small)} = ${(large / small).toFixed(1)}`,
      large <= 12 * small,
    );
  });
}
