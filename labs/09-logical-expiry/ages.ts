// The checkers of this lab. Keys and formats are the learner's, so what is cached is worked out from the queries.
import { about, contracts, isRow, resolved, touch, within } from "cachelab/spec";
import type { Period, Product, ProductCall } from "cachelab/spec";
import type { Shop } from "./histories";

const { afterRunning, callsFor, crashOf, crashTimes, delaysDuring, queriesFor, readersOf } = contracts;
type Query = contracts.TimedQuery;

const SLACK_MS = 50;

/** The latest time from which a load's row may count its age: a delay before it is stored is not held against it. */
const bornBy = (shop: Shop, load: Query): number => afterRunning(shop, load.instance, load.endedAt, 10) - 10;
const storedBy = (shop: Shop, load: Query): number => afterRunning(shop, load.instance, load.endedAt, 20);
const decidedAt = (shop: Shop, load: Query): number =>
  afterRunning(shop, load.instance, load.sentAt, -SLACK_MS);
const loadsOf = (shop: Shop, id: number): Query[] =>
  queriesFor(shop, id).filter(({ error, ended }) => !error && ended < Infinity);

/** The loads that a cached row may be from, and how old it is if there surely is one. */
type Cache = { loads: Query[]; is?: "fresh" | "kept" };

function cacheDuring(shop: Shop, id: number, { startedAt, endedAt }: Period): Cache {
  const { freshMs, keepMs, lockMs } = shop.setting;
  const answered = loadsOf(shop, id).filter((load) => load.endedAt <= endedAt);
  const isAwaited = (load: Query): boolean =>
    readersOf(shop, id, load).some((read) => within(load.ended, read));
  const stored = answered.filter(
    (load) =>
      storedBy(shop, load) < startedAt &&
      storedBy(shop, load) < (crashOf(shop, load.instance)?.startedAt ?? Infinity) &&
      // A refresh that outlasts its lock may be dropped.
      (isAwaited(load) || bornBy(shop, load) - decidedAt(shop, load) < lockMs),
  );
  const loads = answered.filter(
    (load) => !stored.some((later) => decidedAt(shop, later) > storedBy(shop, load)),
  );
  const oldest = Math.min(...loads.map((load) => load.endedAt));
  if (stored.length === 0 || endedAt >= oldest + keepMs - SLACK_MS) return { loads };
  return { loads, is: endedAt < oldest + freshMs - SLACK_MS ? "fresh" : "kept" };
}

const cacheAt = (shop: Shop, read: ProductCall): Cache =>
  cacheDuring(shop, read.id, {
    startedAt: read.startedAt,
    endedAt: afterRunning(shop, read.instance, read.startedAt, SLACK_MS),
  });
const gave = (read: ProductCall, load: Query): boolean => isRow(read.value, load.result as Product);

/** A read gives a row, unless it found none and a query failed on its instance. */
export function readsAnswer(shop: Shop): void {
  contracts.readsGiveRealRows(shop, resolved(shop.reads));
  for (const read of shop.reads.filter(({ state }) => state === "rejected")) {
    about(read).must(
      queriesFor(shop, read.id).some(
        (query) => query.error && query.instance === read.instance && touch(shop.reachOf(query), read),
      ),
      "The read on {on} at {at} ms rejected, though no query had failed on its instance: {error}",
      { error: read.error },
    );
  }
}

export function freshRowsCostNoQuery(shop: Shop): void {
  for (const id of shop.ids) {
    for (const query of queriesFor(shop, id)) {
      const period = { startedAt: decidedAt(shop, query), endedAt: query.sentAt };
      const { is, loads } = cacheDuring(shop, id, period);
      about(query).must(
        is !== "fresh",
        "{on} queried product {id} at {at} ms, though it had been loaded at {loadedAt} ms and freshMs is {freshMs}.",
        { id, loadedAt: loads.at(-1)?.endedAt, freshMs: shop.setting.freshMs },
      );
    }
  }
}

export function cachedRowsAreServed(shop: Shop): void {
  for (const read of shop.reads.filter(({ state }) => state !== "crashed")) {
    const { is, loads } = cacheAt(shop, read);
    if (!is) continue;
    const { endedAt: loadedAt, result: row } = loads.at(-1)!;
    const values = { loadedAt, row, given: read.value ?? read.error, ms: read.ms };
    about(read).must(
      delaysDuring(shop, read).length > 0 || read.ms <= SLACK_MS,
      "The row loaded at {loadedAt} ms was within keepMs, yet the read on {on} at {at} ms took {ms} ms.",
      values,
    );
    about(read).must(
      loads.some((load) => gave(read, load)),
      "The row {row}, loaded at {loadedAt} ms, was within keepMs, yet the read on {on} at {at} ms ended with {given}.",
      values,
    );
  }
}

/** What the read gave shows which load was cached, and no other was still on its way there. */
function wasStale(shop: Shop, read: ProductCall): boolean {
  const { is, loads } = cacheAt(shop, read);
  const agesBy = (load: Query): number =>
    gave(read, load) ? bornBy(shop, load) + shop.setting.freshMs + SLACK_MS : storedBy(shop, load);
  return (
    is !== undefined &&
    loads.some((load) => gave(read, load)) &&
    loads.every((load) => agesBy(load) < read.startedAt)
  );
}

/** Rules 3 and 6. Which of them a missing refresh breaks depends on how the last one ended. */
export const staleReadsRefresh = (after: "success" | "failure" | "crash") => (shop: Shop) => {
  const { lockMs, freshMs } = shop.setting;
  for (const read of resolved(shop.reads).filter((each) => wasStale(shop, each))) {
    const period = { startedAt: read.startedAt - lockMs - SLACK_MS, endedAt: read.startedAt + 2 * SLACK_MS };
    const [queries, crashes] = [queriesFor(shop, read.id), crashTimes(shop, read.id)];
    const last = queries.findLast(({ began }) => began < read.began)!;
    const hasCrashed = crashes.some((at) => at >= last.sentAt && at <= read.startedAt);
    if (after !== (hasCrashed ? "crash" : last.error ? "failure" : "success")) continue;
    about({ ...read, ended: Infinity }).must(
      queries.some((query) => touch(query, period)) ||
        crashes.some((at) => touch({ startedAt: at, endedAt: at }, period)) ||
        delaysDuring(shop, period).length > 0 ||
        period.endedAt > shop.world.now,
      "The read on {on} at {at} ms came when the row of product {id} was older than freshMs ({freshMs}), and started no refresh. None had run for over lockMs ({lockMs}).",
      { id: read.id, freshMs, lockMs },
    );
  }
};

export function oneRefreshAtATime(shop: Shop): void {
  for (const [first, second] of contracts.doubleLoads(shop, shop.setting.lockMs, SLACK_MS)) {
    const id = Number(first.args[0]);
    const period = { startedAt: decidedAt(shop, first), endedAt: second.sentAt };
    // A retry that no read began may be running on what is left of an earlier turn.
    const beganWithARead = callsFor(shop, id).some(
      (read) =>
        read.instance === first.instance && read.startedAt >= period.startedAt && read.began < first.began,
    );
    // An earlier refresh that outlasted its lock may have freed this one's.
    const followsASlowOne = queriesFor(shop, id).some(
      ({ began, endedAt }) => began < first.began && endedAt >= period.startedAt,
    );
    about(second).must(
      !beganWithARead || followsASlowOne || !cacheDuring(shop, id, period).is,
      "{other} queried product {id} at {otherAt} ms to replace an older row, and {on} queried it too at {at} ms, within lockMs ({lockMs}).",
      { id, other: first.instance, otherAt: first.sentAt, lockMs: shop.setting.lockMs },
    );
  }
}

export function noRowOutlivesKeepMs(shop: Shop): void {
  for (const read of resolved(shop.reads)) {
    const sources = loadsOf(shop, read.id).filter((load) => load.ended < read.ended && gave(read, load));
    const ageMs = read.startedAt - Math.max(...sources.map((load) => bornBy(shop, load)));
    about(read).must(
      sources.length === 0 || ageMs <= shop.setting.keepMs + SLACK_MS,
      "The read on {on} at {at} ms gave a row that was {ageMs} ms old, and keepMs is {keepMs}.",
      { ageMs, keepMs: shop.setting.keepMs },
    );
  }
}
