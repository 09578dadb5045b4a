import { contracts, lab, on } from "cachelab/spec";
import { cachedRowsAreServed, freshRowsCostNoQuery, noRowOutlivesKeepMs, oneRefreshAtATime } from "./ages";
import { readsAnswer, staleReadsRefresh } from "./ages";
import { crashes, failures, firstReads, mixed, oldRows, races, refreshes } from "./histories";
import { slowRefreshes, turns, usual } from "./histories";
import type * as Answer from "./starter";

const calm = [firstReads, refreshes, slowRefreshes, races, turns];
const all = [...calm, failures, crashes, oldRows, mixed];

export default lab(__dirname, (rule) => {
  rule(
    "a cold read loads the row, or rejects if it cannot",
    { id: "cold", readme: 1, points: 1 },
    on([firstReads, oldRows, mixed], readsAnswer),
  );
  rule(
    "a fresh row costs no query",
    { id: "fresh", readme: 2, points: 1 },
    on([firstReads], readsAnswer),
    on(all, freshRowsCostNoQuery),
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
    on([slowRefreshes, failures, crashes, mixed], oneRefreshAtATime),
    on([slowRefreshes], readsAnswer),
    contracts.crowdDoesNotQueue<typeof Answer>((a, id) => a.getProduct(id, usual), usual.freshMs + 100),
  );
  rule(
    "stale reads cause one query, however their steps interleave",
    { id: "interleaving", readme: 4, points: 2 },
    ...[races, turns].map((workload) => on([workload], readsAnswer, oneRefreshAtATime)),
  );
  rule(
    "a failed refresh harms no reader, and is tried again",
    { id: "failure", readme: [5, 6], points: 2 },
    ...[failures, oldRows, mixed].map((workload) =>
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
    on([firstReads], readsAnswer, contracts.readsStoreSomething),
    on(all, noRowOutlivesKeepMs, contracts.everyKeyHasATtl),
  );
});
