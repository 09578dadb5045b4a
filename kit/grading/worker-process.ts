import { join } from "node:path";
import { startSimulatorRedis, type SimulatorRedis } from "../redis/start-simulator-redis";
import { packageRoot } from "../services/paths";
import { supervise, type Supervised } from "../services/supervised";
import { UserError } from "../services/user-error";
import type { Answers, FromWorker, Job, ToWorker } from "./messages";
import { CODE_RAN_AWAY, LUA_RAN_AWAY, Watchdog, WORKER_DIED, type Alarm } from "./watchdog";

/** The worker is gone. `wasSudden` means that it died by itself, perhaps through no fault of the job's. */
export class WorkerLost extends Error {
  constructor(
    readonly alarm: Alarm,
    readonly wasSudden: boolean,
    readonly lastWords: string,
  ) {
    super(alarm.reason.text);
  }
}

/** A worker and its Redis, which live and die together. It takes one job at a time. */
export class WorkerProcess {
  private constructor(
    private readonly worker: Supervised,
    private readonly redis: SimulatorRedis,
  ) {
    this.send({ type: "connect", address: redis.address });
    this.keepAlive(false);
  }

  static async start(): Promise<WorkerProcess> {
    const script = join(packageRoot, "dist", "worker.js");
    const worker = supervise(
      process.execPath,
      ["--max-old-space-size=400", "--min-semi-space-size=8", "--stack-size=4000", script],
      {
        env: { TZ: "UTC", LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH },
        ipc: true,
      },
    );
    worker.child.stdout?.pipe(process.stderr);
    try {
      return new WorkerProcess(worker, await startSimulatorRedis());
    } catch (error) {
      await worker.stop();
      throw error;
    }
  }

  async perform<Kind extends Job>(job: Kind): Promise<Answers[Kind["type"]]> {
    const { child } = this.worker;
    let resolve!: (answer: Answers[Kind["type"]]) => void;
    let reject!: (error: Error) => void;
    const promise = new Promise<Answers[Kind["type"]]>((...settlers) => ([resolve, reject] = settlers));
    const lost = (alarm: Alarm, wasSudden: boolean): void =>
      reject(new WorkerLost(alarm, wasSudden, this.worker.log()));
    const watchdog = new Watchdog([child.pid!, this.redis.child.pid!], (alarm) => lost(alarm, false));
    const onExit = (): void =>
      lost(/out of memory/.test(this.worker.log()) ? CODE_RAN_AWAY : WORKER_DIED, true);
    const onMessage = (message: FromWorker): void => {
      if (message.type === "alive") watchdog.heartbeat();
      else if (message.type === "answer") resolve(message.answer as Answers[Kind["type"]]);
      else if (message.type === "redis-lost") lost(LUA_RAN_AWAY, true);
      else reject(new UserError(`The spec ${job.spec.path} is broken: ${message.message}`));
    };
    child.on("message", onMessage).on("close", onExit);
    this.keepAlive(true);
    if (child.connected) this.send(job);
    else onExit();
    try {
      return await promise;
    } finally {
      watchdog.stop();
      child.off("message", onMessage).off("close", onExit);
      this.keepAlive(false);
    }
  }

  async stop(): Promise<void> {
    await Promise.all([this.worker.stop(), this.redis.stop()]);
  }

  private send(message: ToWorker): void {
    // A worker that has died is noticed by its "close".
    this.worker.child.send(message, () => {});
  }

  /** An idle worker does not keep its parent from ending. */
  private keepAlive(on: boolean): void {
    this.worker.keepAlive(on);
    this.redis.keepAlive(on);
  }
}
