import { about, contracts, InFull, isRow, lab, must, on, overlap, PRODUCT_TTL_MS } from "cachelab/spec";
import { productKey, resolved, touch, type ProductCall, type StoredKey } from "cachelab/spec";
import { deadlineOf, delayOf, faults, overtakings, slowReaders, streams, turns } from "./histories";
import type { Shop } from "./histories";

const PROMPT_MS = 50;

/** The other calls for the same product that had begun, and not passed their deadline, at this time. */
const pendingAt = (shop: Shop, write: ProductCall, time: number): ProductCall[] =>
  shop.writes.filter(
    (other) =>
      other !== write && other.id === write.id && other.startedAt <= time && time < deadlineOf(other),
  );

function mustBeGone(shop: Shop, write: ProductCall, stored: StoredKey | undefined, time: number): void {
  if (!stored) return;
  const [key, held] = [productKey(write.id), contracts.contentOf(stored)];
  const row = shop.rows.of(write.id).findLast(({ startedAt }) => startedAt <= time)!.row!;
  const shown = typeof held === "object" ? held : new InFull(held ?? stored.type);
  const values = { key, at: write.startedAt, delayMs: delayOf(write), row, held: shown };
  if (time === write.endedAt)
    about(write).must(
      isRow(held, row),
      "When the call of {at} ms resolved, {key} held {held} and the database {row}.",
      values,
    );
  must(
    isRow(held, row),
    "{delayMs} + 100 ms after the call of {at} ms resolved, {key} held {held} and the database {row}.",
    values,
  );
  must(
    stored.expiresAt <= time + PRODUCT_TTL_MS,
    "{key} was left with no TTL, or one of over 600 s.",
    values,
  );
}

function rowsAreWritten(shop: Shop): void {
  contracts.rejectOnlyWithCause(shop);
  contracts.writesAreCommitted(shop);
}

function oldEntriesGoAtOnce(shop: Shop): void {
  for (const write of resolved(shop.writes)) {
    const key = productKey(write.id);
    const [before, ...since] = shop.keys.during(key, write);
    const stored = since.at(-1);
    // An earlier call's delayed work may have stored something meanwhile.
    if (before && (stored?.text === before.text || pendingAt(shop, write, write.startedAt).length === 0))
      mustBeGone(shop, write, stored, write.endedAt);
  }
}

function callersDoNotWait(shop: Shop): void {
  for (const write of resolved(shop.writes)) {
    if (shop.writes.some((other) => other !== write && overlap(other, write))) continue;
    const slowMs = shop.troubles
      .filter((each) => touch(each, write))
      .reduce((sum, each) => sum + each.endedAt - each.startedAt, 0);
    about(write).must(
      write.ms - slowMs <= Math.max(PROMPT_MS, delayOf(write) / 2),
      "With delayMs {delayMs}, the call at {at} ms kept its caller waiting for {ms} ms.",
      { delayMs: delayOf(write), ms: write.ms },
    );
  }
}

/** At a call's deadline the entry is gone, unless it was stored too late for that call and another's deadline is still to come. */
function deadlinesAreKept(shop: Shop): void {
  for (const write of resolved(shop.writes).filter((each) => !shop.thwarted.has(each))) {
    const [key, deadline] = [productKey(write.id), deadlineOf(write)];
    const commit = contracts.commitOf(shop, write);
    const stored = shop.keys.at(key, deadline);
    if (!commit || !stored) continue;
    const fills = shop.keys.changesOf(key).filter(({ before, after }) => before?.text !== after?.text);
    const storedAt = fills.findLast(({ at }) => at <= deadline)?.at ?? 0;
    const isOlder = shop.rows.matching(write.id, contracts.contentOf(stored), commit.began) !== undefined;
    const isItsOwn = isOlder && storedAt < commit.startedAt + delayOf(write);
    if (isItsOwn || pendingAt(shop, write, deadline).length === 0) mustBeGone(shop, write, stored, deadline);
  }
}

function failedDeletesAreTried(shop: Shop): void {
  const [first] = shop.writes;
  if (first && !shop.thwarted.has(first)) deadlinesAreKept(shop);
}

export default lab(__dirname, (rule) => {
  rule(
    "the row is written and the old entry gone when the call resolves",
    { id: "first-delete", readme: 1, points: 2 },
    on([turns, streams], rowsAreWritten, oldEntriesGoAtOnce),
  );
  rule(
    "the caller does not wait for the delay",
    { id: "no-wait", readme: 2, points: 1 },
    on([turns, slowReaders, streams, faults], rowsAreWritten, callersDoNotWait),
  );
  rule(
    "a failed write rejects",
    { id: "failed-write", readme: 3, points: 1 },
    on([turns, streams], rowsAreWritten, contracts.failedWritesReject),
  );
  rule(
    "an old row cached within delayMs of the commit is removed in time",
    { id: "second-delete", readme: 4, points: 3, showTimeline: true },
    on([slowReaders], rowsAreWritten, deadlinesAreKept),
  );
  rule(
    "each call keeps its own deadline",
    { id: "own-deadline", readme: 5, points: 2 },
    on([streams, turns, faults], rowsAreWritten, deadlinesAreKept),
  );
  rule(
    "overlapping updates leave no older row cached",
    { id: "overlap", readme: 6, points: 2 },
    on([overtakings], rowsAreWritten, deadlinesAreKept),
  );
  rule(
    "a delayed delete that fails causes no unhandled rejection",
    { id: "failed-delete", readme: 7, points: 2 },
    on([faults], rowsAreWritten, failedDeletesAreTried),
  );
});
