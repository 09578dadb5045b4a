import pLimit, { type LimitFunction } from "p-limit";
import type { Answers, Job } from "./messages";
import { WorkerLost, WorkerProcess } from "./worker-process";

interface Slot {
  worker?: Promise<WorkerProcess>;
}

/** Hands jobs to workers in the order given, and replaces a worker that is lost. */
export class WorkerPool {
  private readonly slots: Slot[];
  private readonly free: Slot[];
  private readonly limit: LimitFunction;

  /** The workers start at once, while the first job is compiled. */
  constructor(size: number) {
    this.slots = Array.from({ length: size }, () => ({}));
    this.free = [...this.slots];
    this.limit = pLimit(size);
    for (const slot of this.slots) this.workerIn(slot).catch(() => {});
  }

  perform<Kind extends Job>(job: Kind): Promise<Answers[Kind["type"]]> {
    return this.limit(async () => {
      const slot = this.free.pop()!;
      try {
        return await this.attempt(slot, job);
      } catch (error) {
        // Something else may have killed it. Only a job that does so twice is to blame.
        if (error instanceof WorkerLost && error.wasSudden) return await this.attempt(slot, job);
        throw error;
      } finally {
        this.free.push(slot);
      }
    });
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.slots.map(async ({ worker }) => (await worker)?.stop()));
  }

  private workerIn(slot: Slot): Promise<WorkerProcess> {
    return (slot.worker ??= WorkerProcess.start());
  }

  private async attempt<Kind extends Job>(slot: Slot, job: Kind): Promise<Answers[Kind["type"]]> {
    const worker = await this.workerIn(slot);
    try {
      return await worker.perform(job);
    } catch (error) {
      if (error instanceof WorkerLost) {
        slot.worker = undefined;
        await worker.stop();
      }
      throw error;
    }
  }
}
