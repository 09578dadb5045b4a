// The checkers of this lab. The lock's form is the learner's, so they read only calls, queries and the entry.
import { about, contracts, must, overlap, PRODUCT_TTL_MS, productKey, resolved, within } from "cachelab/spec";
import type { ProductCall } from "cachelab/spec";
import type { Shop } from "./histories";

const { afterRunning, crashTimes, delaysDuring, isStuck, PROMPT_MS, queriesFor } = contracts;
// From taking the lock to sending the query.
const LEAD_MS = 20;

const waitMsOf = ({ args }: ProductCall): number => (args[1] as { waitMs: number }).waitMs;
const ownLoads = (shop: Shop, read: ProductCall): contracts.TimedQuery[] =>
  queriesFor(shop, read.id).filter(({ instance }) => instance === read.instance);
/** The calls that may have sent this query. */
const sendersOf = (shop: Shop, id: number, load: contracts.TimedQuery): ProductCall[] =>
  shop.reads.filter((read) => read.id === id && read.instance === load.instance && within(load.began, read));
const loadsWithSenders = (shop: Shop): [contracts.TimedQuery, ProductCall[]][] =>
  shop.ids.flatMap((id) =>
    queriesFor(shop, id).map((load): [typeof load, ProductCall[]] => [load, sendersOf(shop, id, load)]),
  );

export function rowsAreGiven(shop: Shop): void {
  contracts.readsGiveRealRows(shop, resolved(shop.reads));
  const last = shop.reads.at(-1)!;
  about(last).must(
    last.state === "resolved",
    "The read on {on} at {at} ms rejected, though all other calls had ended and its query had not failed: {error}",
    { error: last.error },
  );
}

export function rowsAreRecent(shop: Shop): void {
  for (const read of resolved(shop.reads)) {
    const loads = queriesFor(shop, read.id).filter(({ began }) => began < read.ended);
    about(read).must(
      loads.some((load) => shop.reachOf(load).endedAt + PRODUCT_TTL_MS >= read.startedAt),
      "The read on {on} at {at} ms gave a row, though product {id} had not been loaded for over 600 s.",
      { id: read.id },
    );
  }
}

type Excuse = (shop: Shop, first: contracts.TimedQuery, second: contracts.TimedQuery) => boolean;

/** Rules 2, 5, 6 and 8 each forbid a second query, and each judges those that its own event led to. */
const oneLoadUnless = (isExcused: Excuse) => (shop: Shop) => {
  for (const [first, second] of contracts.doubleLoads(shop, shop.setting, LEAD_MS)) {
    about(second).must(
      isExcused(shop, first, second),
      "{other} queried the product at {otherAt} ms, and {on} did so again at {at} ms. With lockMs {lockMs}, the earlier rebuild should have kept it from querying.",
      { other: first.instance, otherAt: first.sentAt, lockMs: shop.setting },
    );
  }
};
export const oneLoadAtATime = oneLoadUnless(() => false);
export const successorsAreLeftAlone = oneLoadUnless(({ setting: lockMs }, first) => first.sentAt < lockMs);
export const theTiredDoNotQuery = oneLoadUnless((shop, _, second) =>
  sendersOf(shop, Number(second.args[0]), second).every(
    (read) => read.startedAt + waitMsOf(read) > second.sentAt + LEAD_MS,
  ),
);

export function waitersGetTheRow(shop: Shop): void {
  for (const read of shop.reads.filter(({ state }) => state !== "crashed")) {
    const fill = shop.keys
      .changesOf(productKey(read.id))
      .find(
        ({ moment, after }) =>
          within(moment, read) && shop.rows.matching(read.id, contracts.contentOf(after), moment)?.row,
      );
    if (!fill) continue;
    const period = { startedAt: fill.at, endedAt: fill.at + PROMPT_MS };
    const isExcused =
      read.startedAt + waitMsOf(read) <= period.endedAt ||
      shop.wasMeddledWith(read.id, period) ||
      delaysDuring(shop, period, read.instance).length > 0 ||
      ownLoads(shop, read).some(
        (load) => load.ended > fill.moment || (load.error && load.endedAt + LEAD_MS >= fill.at),
      );
    about(read).must(
      isExcused || (read.state === "resolved" && read.endedAt <= period.endedAt),
      "The row was cached at {filledAt} ms. The read that began on {on} at {at} ms did not have it 200 ms later.",
      { filledAt: fill.at },
    );
  }
}

export function someoneTakesOver(shop: Shop): void {
  for (const read of shop.reads) {
    const crashedAt = Math.max(...crashTimes(shop, read.id).filter((at) => at <= read.endedAt));
    const from = Math.max(read.startedAt, crashedAt + shop.setting);
    about(read).must(
      crashedAt < 0 || !isStuck(shop, read, from),
      "After the crash at {crashedAt} ms, with lockMs {lockMs}, the read on {on} was still waiting at {now} ms, and nobody was loading the row.",
      { crashedAt, lockMs: shop.setting, now: from + PROMPT_MS },
    );
    const key = productKey(read.id);
    const hasNoTtl = [crashedAt, read.endedAt].every((at) => shop.keys.at(key, at)?.expiresAt === Infinity);
    must(!hasNoTtl, "{key} was left with no TTL, so a stale copy would stay for ever.", { key });
  }
}

export function failuresReject(shop: Shop): void {
  for (const [load, senders] of loadsWithSenders(shop).filter(
    ([{ error, ended }]) => error && ended < Infinity,
  )) {
    const dueAt = afterRunning(shop, load.instance, load.endedAt, PROMPT_MS);
    must(
      senders.length === 0 || senders.some(({ state, endedAt }) => state !== "resolved" && endedAt <= dueAt),
      "The query of {on} failed at {at} ms, and 200 ms later its caller had not rejected.",
      { on: load.instance, at: load.endedAt },
    );
  }
  contracts.failuresHoldNobodyUp(shop, shop.setting, PROMPT_MS + LEAD_MS);
}

export function nobodyGivesUpEarly(shop: Shop): void {
  for (const read of shop.reads.filter((each) => each.state === "rejected" && each.ms < waitMsOf(each))) {
    about(read).must(
      ownLoads(shop, read).some(
        (load) =>
          load.error &&
          load.ended < read.ended &&
          [load, ...sendersOf(shop, read.id, load)].some((each) => overlap(each, read)),
      ),
      "The read on {on} at {at} ms rejected after {ms} ms, with waitMs {waitMs} and no failed query on its instance: {error}",
      { ms: read.ms, waitMs: waitMsOf(read), error: read.error },
    );
  }
}

/** Each query lets one call on its instance, the holder, run past its `waitMs`. */
export function onlyHoldersOverrun(shop: Shop): void {
  const dueAt = (read: ProductCall): number =>
    afterRunning(shop, read.instance, read.startedAt + waitMsOf(read), PROMPT_MS);
  const used = new Set<number>();
  for (const read of shop.reads
    .filter((each) => each.endedAt > dueAt(each))
    .sort((a, b) => dueAt(a) - dueAt(b))) {
    const load = ownLoads(shop, read).find(
      ({ began, sentAt }) => began > read.began && sentAt <= dueAt(read) && !used.has(began),
    );
    about(read).must(
      load,
      "The read on {on} at {at} ms had waitMs {waitMs}, yet it took {ms} ms. Only a holder may do that, and {on} did not send a query in time for each such read.",
      { waitMs: waitMsOf(read), ms: read.ms },
    );
    used.add(load!.began);
  }
  for (const [load, senders] of loadsWithSenders(shop)) {
    const isInTime =
      load.endedAt + LEAD_MS < afterRunning(shop, load.instance, load.sentAt, -LEAD_MS) + shop.setting;
    must(
      load.error || !isInTime || senders.length === 0 || senders.some(({ state }) => state !== "rejected"),
      "The query that {on} sent at {at} ms worked within lockMs, yet its caller rejected. waitMs does not apply to the holder.",
      { on: load.instance, at: load.sentAt },
    );
  }
}

export function waitersPause(shop: Shop): void {
  for (const read of shop.reads) {
    const sent = shop.world.events.filter(
      ({ kind, instance }) => kind === "redis" && instance === read.instance,
    );
    const callers = shop.reads.filter(
      (each) => each.instance === read.instance && overlap(each, read),
    ).length;
    for (let from = read.startedAt; from + 1000 <= read.endedAt; from += 1000) {
      const count = sent.filter(({ at }) => at >= from && at < from + 1000).length;
      // A few more are allowed for the first look and the first try at the lock.
      must(
        count <= 510 * callers,
        "{on} sent {count} commands in the second from {from} ms, while it waited. Sleep between tries.",
        {
          on: read.instance,
          count,
          from,
        },
      );
    }
  }
}
