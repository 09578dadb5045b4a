import { about, contracts, lab, on, resolved, touch, within } from "cachelab/spec";
import type { ProductCall } from "cachelab/spec";
import { busyReaders, CRASH_MS, crashes, loads, mixed, races, SLOW_QUERY_MS } from "./histories";
import { slowReads, stalledReaders, stalledWriters, twoReaders, type Shop } from "./histories";

const CACHED_MS = 60_000;
const SLACK_MS = 50;
const racy = [races, mixed, stalledReaders, twoReaders, slowReads, stalledWriters];

function readsAreCurrent(shop: Shop): void {
  contracts.rejectOnlyWithCause(shop);
  contracts.readsGiveRealRows(shop);
  contracts.writesAreCommitted(shop);
  contracts.readsAreFresh(shop);
}

const isAlone = (shop: Shop, call: ProductCall): boolean =>
  shop.calls.every((other) => other.began === call.began || !touch(shop.reachOf(other), shop.reachOf(call)));

/** Rule 3, which after a crash holds again in 10 s. */
function loadsAreCached(shop: Shop): void {
  for (const read of resolved(shop.reads).filter((each) => isAlone(shop, each))) {
    const [reach, queries] = [shop.reachOf(read), contracts.queriesFor(shop, read.id)];
    const load = queries.find(({ began }) => within(began, read));
    const isExcused =
      contracts.delaysDuring(shop, reach).length > 0 ||
      contracts
        .crashTimes(shop, read.id)
        .some((at) => at <= reach.endedAt && at + CRASH_MS >= read.startedAt);
    if (!load || load.endedAt - load.sentAt > SLOW_QUERY_MS + 1 || isExcused) continue;
    const next = queries.find(({ sentAt }) => sentAt > reach.endedAt);
    if (
      !next ||
      shop.writes.some(({ id, began }) => id === read.id && began > read.began && began < next.began)
    )
      continue;
    about({ ...read, ended: next.ended }).must(
      next.sentAt >= load.endedAt + CACHED_MS,
      "The read on {on} at {at} ms loaded product {id} with nothing else running, in a query of {queryMs} ms. Only {seconds} s later, {other} queried it again.",
      {
        id: read.id,
        queryMs: load.endedAt - load.sentAt,
        seconds: (next.sentAt - load.endedAt) / 1000,
        other: next.instance,
      },
    );
  }
}

function updatesDoNotWait(shop: Shop): void {
  const usualMs = Math.max(...shop.writes.filter((write) => isAlone(shop, write)).map(({ ms }) => ms));
  for (const write of shop.writes) {
    const isExcused =
      usualMs < 0 ||
      contracts.delaysDuring(shop, write, write.instance).some(({ endedAt }) => endedAt > write.startedAt) ||
      shop.writes.some((other) => other !== write && touch(shop.reachOf(other), write));
    about(write).must(
      isExcused || write.ms <= usualMs + SLACK_MS,
      "An update takes {usualMs} ms alone, but beside a read the one on {on} at {at} ms took {ms} ms.",
      { usualMs, ms: write.ms },
    );
  }
}

function nobodyWaitsForTheDead(shop: Shop): void {
  for (const read of shop.reads) {
    const crashedAt = Math.max(...contracts.crashTimes(shop, read.id).filter((at) => at <= read.endedAt));
    about(read).must(
      crashedAt < 0 ||
        read.startedAt < crashedAt + CRASH_MS ||
        !contracts.isStuck(shop, read, read.startedAt),
      "The read on {on} at {at} ms began over 10 s after the crash, and after 200 ms had neither a row nor a query.",
    );
  }
}

export default lab(__dirname, (rule) => {
  rule(
    "once a read has loaded the row, reads cost no query for 60 s",
    { id: "cached", readme: 3, points: 2 },
    on([loads, ...racy], loadsAreCached),
    on([loads], readsAreCurrent),
  );
  rule(
    "no order of a read and an update leaves an old row",
    { id: "interleaving", readme: 1, points: 3 },
    on([races], readsAreCurrent),
    on([mixed], readsAreCurrent),
  );
  rule(
    "a reader that stalls, past every TTL too, cannot cache an old row",
    { id: "stalled-reader", readme: 1, points: 3, showTimeline: true },
    on([stalledReaders], readsAreCurrent),
  );
  rule(
    "a stalled reader cannot fill on the strength of a newer reader's permission",
    { id: "two-readers", readme: 1, points: 2 },
    on([twoReaders], readsAreCurrent),
  );
  rule(
    "a slow read does not pass its old row to later reads on its instance",
    { id: "same-instance", readme: 1, points: 2 },
    on([slowReads], readsAreCurrent),
  );
  rule(
    "a writer that stalls, past every TTL too, leaves no old row",
    { id: "stalled-writer", readme: 1, points: 2 },
    on([stalledWriters], readsAreCurrent),
  );
  rule(
    "updates never wait for readers",
    { id: "no-waiting", readme: 2, points: 1 },
    on([busyReaders], contracts.rejectOnlyWithCause, contracts.writesAreCommitted, updatesDoNotWait),
  );
  rule(
    "a crashed reader keeps the row out of the cache for at most 10 s",
    { id: "crash", readme: 4, points: 2 },
    on([crashes], readsAreCurrent, nobodyWaitsForTheDead, loadsAreCached),
  );
  rule(
    "every key has a TTL after every step",
    { id: "ttl", readme: 5, points: 1 },
    on([loads], contracts.firstReadWorks, contracts.readsStoreSomething),
    on([loads, busyReaders, crashes, ...racy], contracts.everyKeyHasATtl),
  );
});
