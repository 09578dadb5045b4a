import { contracts, lab, on } from "cachelab/spec";
import { ageing, crashes, deadlines, failures, lateFills, longCrashes, longWaits, mixed } from "./histories";
import { overtaken, races, reading, slowHolders, slowRebuilds, stalledHolders } from "./histories";
import { failuresReject, nobodyGivesUpEarly, oneLoadAtATime, onlyHoldersOverrun } from "./rebuilds";
import { rowsAreGiven, rowsAreRecent, someoneTakesOver, successorsAreLeftAlone } from "./rebuilds";
import { theTiredDoNotQuery, waitersGetTheRow, waitersPause } from "./rebuilds";
import type * as Answer from "./starter";

const { entriesExpire, hitsCostNoQuery, hitsDoNotExtend, missesAreCached, readsGiveRealRows } = contracts;
const all = [
  races,
  overtaken,
  slowRebuilds,
  lateFills,
  crashes,
  slowHolders,
  stalledHolders,
  failures,
  mixed,
];

export default lab(__dirname, (rule) => {
  rule(
    "a miss loads the row and caches it, and a hit costs no query",
    { id: "cached", readme: 1, points: 1 },
    ...[ageing, reading].map((workload) =>
      on(
        [workload],
        readsGiveRealRows,
        missesAreCached,
        entriesExpire,
        hitsCostNoQuery,
        hitsDoNotExtend,
        rowsAreRecent,
      ),
    ),
  );
  rule(
    "callers cause one query, however their steps interleave",
    { id: "one-query", readme: 2, points: 3, showTimeline: true },
    on([races], rowsAreGiven, oneLoadAtATime),
    on([overtaken, reading, failures], oneLoadAtATime),
  );
  rule(
    "during a slow rebuild everyone waits, and has the row within 200 ms of the fill",
    { id: "slow-rebuild", readme: [2, 3], points: 2 },
    on([slowRebuilds, lateFills, deadlines, longWaits], rowsAreGiven, oneLoadAtATime),
    on([lateFills, ...all, deadlines, longWaits], waitersGetTheRow),
  );
  rule(
    "different ids do not wait for each other",
    { id: "independent", readme: 4, points: 1 },
    contracts.crowdDoesNotQueue<typeof Answer>((a, id) => a.getProduct(id, { lockMs: 1230, waitMs: 5000 })),
    on([reading, mixed], contracts.productsDoNotWait),
  );
  rule(
    "if the holder crashes, another caller takes over within lockMs + 200 ms",
    { id: "crash", readme: 5, points: 2 },
    on([crashes], someoneTakesOver, rowsAreGiven, oneLoadAtATime),
    on([longCrashes, mixed], someoneTakesOver),
    on([longCrashes], oneLoadAtATime),
  );
  rule(
    "a slow holder leaves its successor's lock alone",
    { id: "slow-holder", readme: 6, points: 2 },
    ...[slowHolders, mixed].map((workload) => on([workload], rowsAreGiven, successorsAreLeftAlone)),
  );
  rule(
    "a holder that stalls at any step leaves its successor's lock alone",
    { id: "stalled-holder", readme: 6, points: 2 },
    on([stalledHolders], rowsAreGiven, successorsAreLeftAlone),
  );
  rule(
    "a failed query rejects and frees the lock at once",
    { id: "failure", readme: 7, points: 1 },
    on([failures], rowsAreGiven),
    on([failures, slowHolders, mixed], failuresReject),
  );
  rule(
    "each waiter rejects once its own waitMs has run out, without querying",
    { id: "deadline", readme: 8, points: 2 },
    on([deadlines, longWaits], rowsAreGiven, theTiredDoNotQuery),
    on([deadlines, longWaits, ...all], nobodyGivesUpEarly, onlyHoldersOverrun),
  );
  rule(
    "a waiter takes at most one step per 2 ms",
    { id: "pause", readme: 9, points: 1 },
    on([longWaits], rowsAreGiven),
    on([longWaits, deadlines, ...all], waitersPause),
  );
});
