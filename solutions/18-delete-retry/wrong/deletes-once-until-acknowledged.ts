// Mistake: does not delete a product again while its acknowledgement fails, though it has been written again.
// Fails: outage
// Reason: A write committed at {at} ms. From {from} ms Redis and the database worked and a relay was running, but {seconds} s later {key} had not been deleted.
import { sleep, type Changes, type Env, type OutboxEntry } from "cachelab";

export interface RelayOptions {
  alertAfterMs: number;
  alert(text: string): Promise<void>;
}

const BATCH_SIZE = 100;
const PAUSE_MS = 500;

const deleted = new Set<number>();

async function settle({ redis, db }: Env, entries: OutboxEntry[]): Promise<void> {
  const owed = entries.map(({ productId }) => productId).filter((id) => !deleted.has(id));
  if (owed.length > 0) await redis.del(owed.map((id) => `product:${id}`));
  for (const id of owed) deleted.add(id);
  await db.acknowledgeOutbox(entries.map(({ id }) => id));
  deleted.clear();
}

export async function updateProduct(env: Env, id: number, changes: Changes): Promise<void> {
  const { entry } = await env.db.updateProductWithOutbox(id, changes);
  await settle(env, [entry]).catch((error: unknown) => console.warn("left to the relay:", error));
}

export async function runRelay(env: Env, { alertAfterMs, alert }: RelayOptions): Promise<void> {
  let outage: { since: number; hasAlerted: boolean } | undefined;
  for (;;) {
    try {
      const entries = await env.db.readOutbox(BATCH_SIZE);
      if (entries.length > 0) await settle(env, entries);
      outage = undefined;
      if (entries.length === BATCH_SIZE) continue;
    } catch (error) {
      outage ??= { since: Date.now(), hasAlerted: false };
      if (!outage.hasAlerted && Date.now() - outage.since >= alertAfterMs) {
        outage.hasAlerted = true;
        await alert(`Cache deletes have been failing for ${alertAfterMs} ms: ${String(error)}`);
      }
    }
    await sleep(PAUSE_MS);
  }
}
