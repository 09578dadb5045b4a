import { contracts, lab, on } from "cachelab/spec";
import { cachedRowsAreServed, freshRowsCostNoQuery, noRowOutlivesKeepMs, oneRefreshAtATime } from "./ages";
import { readsAnswer, somethingIsStored, staleReadsRefresh } from "./ages";
import { coldReads, crashes, failures, freshReads, lateRefreshes, mixed, oldRows } from "./histories";
import { overtaken, races, refreshes, slowRefreshes, turns } from "./histories";
import type * as Answer from "./starter";

const calm = [coldReads, freshReads, refreshes, slowRefreshes, races, overtaken, turns];
const all = [...calm, failures, lateRefreshes, crashes, oldRows, mixed];
const options = { lockMs: 1370, freshMs: 5430, keepMs: 30_650 };

export default lab(__dirname, (rule) => {
  rule(
    "a cold read loads the row, or rejects if it cannot",
    { id: "cold", readme: 1, points: 1 },
    on([coldReads, oldRows, mixed], readsAnswer),
  );
  rule(
    "a fresh row costs no query",
    { id: "fresh", readme: 2, points: 1 },
    on([freshReads], readsAnswer),
    on([freshReads, ...all], freshRowsCostNoQuery),
  );
  rule(
    "a stale row is served at once, and refreshed in the background",
    { id: "stale", readme: 3, points: 3, showTimeline: true },
    on([refreshes], readsAnswer),
    on([refreshes, ...calm], cachedRowsAreServed),
    on([refreshes, ...all], staleReadsRefresh("success")),
  );
  rule(
    "reads during a slow refresh cause one query for each id",
    { id: "slow-refresh", readme: 4, points: 2 },
    on([slowRefreshes, lateRefreshes, mixed], oneRefreshAtATime),
    on([slowRefreshes], readsAnswer),
    contracts.crowdDoesNotQueue<typeof Answer>((a, id) => a.getProduct(id, options), options.freshMs + 100),
  );
  rule(
    "stale reads cause one query, however their steps interleave",
    { id: "interleaving", readme: 4, points: 2 },
    ...[races, overtaken, turns].map((workload) => on([workload], readsAnswer, oneRefreshAtATime)),
  );
  rule(
    "a failed refresh harms no reader, and is tried again",
    { id: "failure", readme: [5, 6], points: 2 },
    ...[failures, lateRefreshes, oldRows, mixed].map((workload) =>
      on([workload], readsAnswer, cachedRowsAreServed, staleReadsRefresh("failure")),
    ),
  );
  rule(
    "after a crash at any step, another instance refreshes",
    { id: "crash", readme: 6, points: 2 },
    on([crashes], readsAnswer, cachedRowsAreServed),
    on([crashes, mixed], staleReadsRefresh("crash")),
  );
  rule(
    "no row outlives keepMs, and every key has a TTL",
    { id: "keep", readme: 7, points: 2 },
    on([freshReads], readsAnswer, somethingIsStored),
    on([freshReads, ...all], noRowOutlivesKeepMs, contracts.everyKeyHasATtl),
  );
});
