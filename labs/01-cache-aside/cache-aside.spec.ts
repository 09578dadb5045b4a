import { ABSENT, contracts, lab, on } from "cachelab/spec";
import { absence, caching, delays, evictions, failures, races, turns, writing, type Shop } from "./histories";

const all = [caching, absence, turns, writing, delays, races, failures];
const { freshBeside, writesWork } = contracts;

const readsOf = (shop: Shop, hasRow: boolean): Shop["reads"] =>
  shop.reads.filter(({ id }) => (id !== shop.ids[ABSENT]) === hasRow);
const rowsAreGiven = (shop: Shop): void => contracts.readsGiveRealRows(shop, readsOf(shop, true));
const nullIsGiven = (shop: Shop): void => contracts.readsGiveRealRows(shop, readsOf(shop, false));

export default lab(__dirname, (rule) => {
  rule(
    "a miss loads the row and caches it for 600 s",
    { id: "miss", readme: 1, points: 2 },
    on(all, rowsAreGiven, contracts.missesAreCached, contracts.missesGiveTheRow),
    on([evictions], rowsAreGiven),
    on(all, contracts.entriesExpire, contracts.entriesLast),
  );
  rule(
    "a hit costs no query and does not extend the entry",
    { id: "hit", readme: 2, points: 2 },
    on(all, contracts.hitsCostNoQuery, contracts.hitsDoNotExtend),
  );
  rule("a missing row gives null", { id: "missing", readme: 3, points: 1 }, on([absence], nullIsGiven));
  rule(
    "a read that starts after an update gives the new row",
    { id: "fresh", readme: 4, points: 2 },
    on([turns, ...all], writesWork),
    on([writing, ...all], freshBeside("nothing")),
  );
  rule(
    "a read in the middle of an update leaves no old row behind",
    { id: "read-in-update", readme: 5, points: 3, showTimeline: true },
    on([races], writesWork),
    on([delays, ...all], freshBeside("reads")),
  );
  rule(
    "overlapping updates leave the newest row",
    { id: "two-updates", readme: 6, points: 3 },
    on([races], writesWork),
    on([races, ...all], freshBeside("a write")),
  );
  rule(
    "a failed write rejects, and reads still give the old row",
    { id: "failed-write", readme: 7, points: 2 },
    on([failures], rowsAreGiven),
    on([failures, delays], contracts.failedWritesReject, freshBeside("a failure")),
  );
});
