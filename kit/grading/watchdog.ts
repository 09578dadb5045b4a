import { say, type Sentence } from "../services/sentence";

/** What a count cannot stop: a loop inside a built-in function, or inside a Lua script. */
export interface Alarm {
  reason: Sentence;
  /** A stall that uses no CPU, or a crash of the worker, is not the code's fault. */
  isOurFault?: true;
}

interface Usage {
  cpuMs: number;
  memoryMb: number;
}

const SAMPLE_EVERY_MS = 150;
const LUA_CPU_MS = 600;
const TURN_CPU_MS = 2500;
const RULE_CPU_MS = 30_000;
const WORKER_MEMORY_MB = 600;
const REDIS_MEMORY_MB = 320;
const STALL_SAMPLES = 60_000 / SAMPLE_EVERY_MS;

// One message for time and memory, since which runs out first depends on the machine.
export const LUA_RAN_AWAY: Alarm = {
  reason: say("A Lua script never finished or used up Redis's memory: look for an endless loop in it."),
};
export const CODE_RAN_AWAY: Alarm = {
  reason: say(
    "The code used too much time or memory: look for an endless loop around a costly built-in function, a regular expression that backtracks, or data that grows without end.",
  ),
};
export const WORKER_DIED: Alarm = {
  reason: say("The grader's process ended by itself, twice. Run the check again."),
  isOurFault: true,
};
const STALLED: Alarm = {
  reason: say("The machine stalled for a minute. Run the check again."),
  isOurFault: true,
};

async function usageOf(pid: number): Promise<Usage> {
  const { default: pidusage } = await import("pidusage");
  const { ctime, memory } = await pidusage(pid);
  pidusage.clear();
  return { cpuMs: ctime, memoryMb: memory / 2 ** 20 };
}

/** Watches one job. It counts CPU time, not wall time, so a busy machine fails nobody. */
export class Watchdog {
  private readonly timer = setInterval(() => void this.sample(), SAMPLE_EVERY_MS);
  private atStart: Usage[] | undefined;
  private atLastHeartbeat: Usage[] | undefined;
  private lastCpuMs = 0;
  private idleSamples = 0;

  constructor(
    private readonly pids: [worker: number, redis: number],
    private readonly raise: (alarm: Alarm) => void,
  ) {}

  heartbeat(): void {
    this.atLastHeartbeat = undefined;
    this.idleSamples = 0;
  }

  stop(): void {
    clearInterval(this.timer);
  }

  private async sample(): Promise<void> {
    // A process that has just ended has no usage; its end is reported elsewhere.
    const usage = await Promise.all(this.pids.map(usageOf)).catch(() => undefined);
    if (!usage) return;
    const [worker, redis] = usage;
    const [workerThen, redisThen] = (this.atLastHeartbeat ??= usage);
    const [workerAtStart, redisAtStart] = (this.atStart ??= usage);
    this.idleSamples = worker.cpuMs > this.lastCpuMs ? 0 : this.idleSamples + 1;
    this.lastCpuMs = worker.cpuMs;

    const isLuaSlow =
      redis.cpuMs - redisThen.cpuMs > LUA_CPU_MS || redis.cpuMs - redisAtStart.cpuMs > RULE_CPU_MS;
    const isCodeSlow =
      worker.cpuMs - workerThen.cpuMs > TURN_CPU_MS || worker.cpuMs - workerAtStart.cpuMs > RULE_CPU_MS;
    if (isLuaSlow || redis.memoryMb > REDIS_MEMORY_MB) this.raise(LUA_RAN_AWAY);
    else if (isCodeSlow || worker.memoryMb > WORKER_MEMORY_MB) this.raise(CODE_RAN_AWAY);
    else if (this.idleSamples > STALL_SAMPLES) this.raise(STALLED);
  }
}
