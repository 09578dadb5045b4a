import { ABSENT, contracts, lab, on, overlap, type StaleRead } from "cachelab/spec";
import { absence, ageing, failures, races, reading, turns, writing, type Shop } from "./histories";

const all = [reading, absence, ageing, turns, writing, races, failures];

const readsOf = (shop: Shop, hasRow: boolean): Shop["reads"] =>
  shop.reads.filter(({ id }) => (id !== shop.ids[ABSENT]) === hasRow);
const rowsAreGiven = (shop: Shop): void => contracts.readsGiveRealRows(shop, readsOf(shop, true));
const nullIsGiven = (shop: Shop): void => contracts.readsGiveRealRows(shop, readsOf(shop, false));

/** Rules 4 to 6 are one promise. Which of them a stale read breaks depends on what ran beside the write. */
function ruleBrokenBy(shop: Shop, { read, given, write }: StaleRead): number | undefined {
  if (contracts.wasFilledSlowly(shop, read.id, given)) return undefined;
  const rivals = shop.rivalsOf(write).filter((rival) => overlap(rival, write));
  if (rivals.some(({ functionName }) => functionName === "updateProduct")) return 6;
  return rivals.some(({ ended }) => ended < write.ended) ? 5 : 4;
}

const fresh = (number: number) => (shop: Shop) => {
  contracts.rejectOnlyWithCause(shop, shop.writes);
  contracts.writesAreCommitted(shop);
  contracts.readsAreFresh(shop, (stale) => ruleBrokenBy(shop, stale) === number);
};

export default lab(__dirname, (rule) => {
  rule(
    "a miss loads the row and caches it for 600 s",
    { id: "miss", readme: 1, points: 2 },
    on(all, rowsAreGiven, contracts.missesAreCached, contracts.entriesExpire),
  );
  rule(
    "a hit costs no query and does not extend the entry",
    { id: "hit", readme: 2, points: 2 },
    on([ageing, ...all], contracts.hitsCostNoQuery, contracts.hitsDoNotExtend),
  );
  rule("a missing row gives null", { id: "missing", readme: 3, points: 1 }, on([absence], nullIsGiven));
  rule(
    "a read that starts after an update gives the new row",
    { id: "fresh", readme: 4, points: 2 },
    on([turns, ...all], fresh(4)),
  );
  rule(
    "a read in the middle of an update leaves no old row behind",
    { id: "read-in-update", readme: 5, points: 3, showTimeline: true },
    on([races, ...all], fresh(5)),
  );
  rule(
    "overlapping updates leave the newest row",
    { id: "two-updates", readme: 6, points: 3 },
    on([writing, ...all], fresh(6)),
  );
  rule(
    "a failed write rejects, and reads still give the old row",
    { id: "failed-write", readme: 7, points: 2 },
    on([failures], contracts.failedWritesReject, rowsAreGiven),
  );
});
