import { about, contracts, must, overlap, resolved, touch, within } from "cachelab/spec";
import type { CallRecord, Query } from "cachelab/spec";
import { RECOVERY_MS, type Counts, type Site } from "./histories";

// A flush that is held up for longer may have lost a lock, say, so rule 6 covers it.
const LONG_STALL_MS = 1000;

const viewsOf = (site: Site): CallRecord[] => site.calls.filter((call) => call.functionName === "recordView");

function tally(site: Site, counts: (view: CallRecord) => boolean): Counts {
  const views = new Map<number, number>();
  for (const view of viewsOf(site).filter(counts))
    views.set(view.args[0] as number, (views.get(view.args[0] as number) ?? 0) + 1);
  return views;
}

const isSentBy = (site: Site, call: CallRecord, { instance, began, sentAt }: Query): boolean =>
  instance === call.instance && began > call.began && sentAt <= site.reachOf(call).endedAt;

/** Each flush, with the moment before which it owes every recorded view. It is 0 until a trouble is behind it. */
function duties(site: Site): (Site["flushes"][number] & { owedFrom: number })[] {
  let [calmFrom, owedFrom] = [-Infinity, Infinity];
  return site.flushes.map((flush) => {
    const { call } = flush;
    const reach = site.reachOf(call);
    const isTroubled =
      site.flushes.some((other) => other !== flush && touch(site.reachOf(other.call), reach)) ||
      site
        .troublesDuring(reach, call.instance)
        .some(
          ({ kind, causesErrors, startedAt, endedAt }) =>
            causesErrors ||
            kind === "crash" ||
            kind === "loss" ||
            (kind !== "race" && endedAt - Math.max(startedAt, call.startedAt) > LONG_STALL_MS),
        );
    if (isTroubled) [calmFrom, owedFrom] = [Math.max(calmFrom, reach.endedAt + RECOVERY_MS), 0];
    const duty = { ...flush, owedFrom: Math.min(owedFrom, call.began) };
    if (call.startedAt >= calmFrom) owedFrom = owedFrom === 0 ? call.began : Infinity;
    return duty;
  });
}

export function eachViewCountsOnce(site: Site): void {
  contracts.rejectOnlyWithCause(site, viewsOf(site));
  for (const { call, after, owedFrom } of duties(site)) {
    const made = tally(site, ({ began }) => began < call.ended);
    for (const [id, stored] of after) {
      about(call).must(
        stored <= (made.get(id) ?? 0),
        "After the flush on {on} at {at} ms, the database's count for product {id} is {stored}. Its views so far come to only {made}.",
        { id, stored, made: made.get(id) ?? 0 },
      );
    }
    const loss = site.losses.findLast(({ moment }) => moment < call.ended);
    const isOwed = ({ state, began, ended }: CallRecord): boolean =>
      state === "resolved" && began > (loss?.moment ?? 0) && ended < owedFrom;
    for (const [id, count] of tally(site, isOwed)) {
      const [stored, owed] = [after.get(id) ?? 0, count + (loss?.kept.get(id) ?? 0)];
      about(call).must(
        stored >= owed,
        "After the flush on {on} at {at} ms, the database's count for product {id} is {stored}. It should have reached {owed} by then.",
        { id, stored, owed },
      );
    }
  }
}

export function somethingIsWritten(site: Site): void {
  const isOwed = duties(site).some(({ owedFrom }) => tally(site, ({ ended }) => ended < owedFrom).size > 0);
  must(
    !isOwed || site.world.db.writes > 0,
    "Views were recorded and flushed, yet nothing was sent to the database.",
  );
}

export function onlyFlushesQuery(site: Site): void {
  for (const query of site.world.db.log) {
    about({ ...query, startedAt: query.sentAt }).must(
      site.flushes.some(({ call }) => isSentBy(site, call, query)),
      "{on} sent {name} to the database at {at} ms, when it was running no flush.",
      { name: query.name },
    );
  }
}

export function oneWritePerProduct(site: Site): void {
  for (const { call, before } of duties(site).filter((duty) => duty.owedFrom === duty.call.began)) {
    const made = [...tally(site, ({ began }) => began < call.ended)];
    const products = made.filter(([id, count]) => count > (before.get(id) ?? 0)).length;
    const writes = site.world.db.log.filter((query) => query.isWrite && isSentBy(site, call, query)).length;
    about(call).must(
      writes <= products,
      "The flush on {on} at {at} ms made more writes ({writes}) than there were products with new views ({products}).",
      { writes, products },
    );
  }
}

export function rejectsIfItsWriteFails(site: Site): void {
  const { log } = site.world.db;
  const flushes = site.flushes.map(({ call }) => call);
  for (const call of flushes.filter(({ state }) => state === "rejected")) {
    about(call).must(
      site.losses.some(({ moment }) => within(moment, call)) ||
        log.some((query) => query.error && query.instance === call.instance && overlap(query, call)),
      "The flush on {on} at {at} ms rejected, though no write of its own had failed: {error}",
      { error: call.error },
    );
  }
  for (const write of log.filter(({ error }) => error)) {
    const senders = flushes.filter((call) => call.instance === write.instance && within(write.began, call));
    if (senders.length === 0 || resolved(senders).length < senders.length) continue;
    const isRetry = ({ error, args, ended }: Query): boolean =>
      !error && args[1] === write.args[1] && senders.some((call) => within(ended, call));
    about(senders[0]).must(
      log.some(isRetry),
      "A write gave an error, but the flush on {on} at {at} ms resolved as if it had worked.",
    );
  }
}
