import pLimit from "p-limit";
import type { Answers, Job } from "./messages";
import { WorkerLost, WorkerProcess } from "./worker-process";

// Right answers are done by then. For less, another worker costs more to start than it saves.
const GROW_AFTER_MS = 1000;

interface Slot {
  worker?: Promise<WorkerProcess>;
}

/** Hands jobs to workers in the order given, and replaces a worker that is lost. */
export class WorkerPool {
  private readonly slots: Slot[] = [];
  private readonly free: Slot[] = [];
  private readonly limit = pLimit(1);

  /** `size` workers start at once, while the first job is compiled. Jobs that wait add more, up to `largest`. */
  constructor(
    size: number,
    private readonly largest: number,
  ) {
    while (this.slots.length < size) this.addSlot();
  }

  perform<Kind extends Job>(job: Kind): Promise<Answers[Kind["type"]]> {
    const canGrow = (): boolean => this.slots.length < this.largest;
    const impatience = canGrow() ? setTimeout(() => canGrow() && this.addSlot(), GROW_AFTER_MS) : undefined;
    return this.limit(async () => {
      clearTimeout(impatience);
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

  private addSlot(): void {
    const slot: Slot = {};
    this.workerIn(slot).catch(() => {});
    this.free.push(slot);
    this.limit.concurrency = this.slots.push(slot);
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
