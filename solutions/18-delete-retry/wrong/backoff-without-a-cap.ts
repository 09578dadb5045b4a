// Mistake: doubles its pause without a limit, and sleeps through the recovery.
// Fails: outage
// Reason: A write committed at {at} ms. From {from} ms Redis and the database worked and a relay was running, but {seconds} s later {key} had not been deleted.
import { sleep, type Changes, type Env, type OutboxEntry } from "cachelab";

export interface RelayOptions {
  alertAfterMs: number;
  alert(text: string): Promise<void>;
}

const BATCH_SIZE = 100;

async function settle({ redis, db }: Env, entries: OutboxEntry[]): Promise<void> {
  const replies = await redis
    .pipeline(entries.map(({ productId }) => ["unlink", `product:${productId}`]))
    .exec();
  for (const [error] of replies ?? []) if (error) throw error;
  await db.acknowledgeOutbox(entries.map(({ id }) => id));
}

export async function updateProduct(env: Env, id: number, changes: Changes): Promise<void> {
  const { entry } = await env.db.updateProductWithOutbox(id, changes);
  await settle(env, [entry]).catch((error: unknown) => console.warn("left to the relay:", error));
}

export async function runRelay(env: Env, { alertAfterMs, alert }: RelayOptions): Promise<void> {
  let outage: { since: number; hasAlerted: boolean } | undefined;
  let pauseMs = 100;
  for (;;) {
    try {
      const entries = await env.db.readOutbox(BATCH_SIZE);
      if (entries.length > 0) await settle(env, entries);
      outage = undefined;
      pauseMs = 100;
      if (entries.length === BATCH_SIZE) continue;
    } catch (error) {
      pauseMs = 2 * pauseMs;
      outage ??= { since: Date.now(), hasAlerted: false };
      if (!outage.hasAlerted && Date.now() - outage.since >= alertAfterMs) {
        outage.hasAlerted = true;
        await alert(`Cache deletes have been failing for ${alertAfterMs} ms: ${String(error)}`);
      }
    }
    await sleep(pauseMs);
  }
}
