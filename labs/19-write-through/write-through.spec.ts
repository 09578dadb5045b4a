import { about, contracts, InFull, isRow, lab, must, on, overlap, PRODUCT_TTL_MS } from "cachelab/spec";
import { productKey, resolved, touch, within } from "cachelab/spec";
import type { Product, ProductCall, Query } from "cachelab/spec";
import { CRASH_MS, crashes, crowdedCrashes, failures, lateFailures, mixed, queue, races } from "./histories";
import { slowLoads, slowWrites, stalls, turns, type Shop } from "./histories";
import type * as Answer from "./starter";

const { callsFor, crashTimes, queriesFor } = contracts;
// 200 ms, and the round trips of the call that goes next.
const PROMPT_MS = 210;

const callsOf = (shop: Shop): ProductCall[] => [...shop.reads, ...shop.writes];

/** Nothing else ran, nothing had just failed, and 10 s without a call have passed since any crash. */
function isAlone(shop: Shop, call: ProductCall): boolean {
  const [reach, calls] = [shop.reachOf(call), callsOf(shop)];
  const followsARest = ({ startedAt }: ProductCall): boolean =>
    !calls.some((other) => other.startedAt < startedAt && other.endedAt > startedAt - CRASH_MS);
  const hasRested = (since: number): boolean =>
    calls.some(
      (next) => next.startedAt >= since + CRASH_MS && next.began <= call.began && followsARest(next),
    );
  const end = call.functionName === "getProduct" ? reach.endedAt : call.endedAt;
  return (
    !calls.some((other) => other !== call && other.startedAt < end && other.ended > call.began) &&
    !calls.some((other) => other.ended < call.began && shop.reachOf(other).endedAt > call.startedAt) &&
    !queriesFor(shop, call.id).some(({ error, endedAt }) => error && endedAt + PROMPT_MS > call.startedAt) &&
    !shop.wasMeddledWith(call.id, reach) &&
    crashTimes(shop, call.id).every((at) => at > reach.endedAt || hasRested(at))
  );
}

/** Rules 1 and 2. A read may leave its fill in flight, and an update may not. */
const fillsTheCache = (kind: "reads" | "writes") => (shop: Shop) => {
  for (const call of resolved(shop[kind]).filter((each) => isAlone(shop, each))) {
    const [key, { endedAt }] = [productKey(call.id), shop.reachOf(call)];
    const held = shop.keys.during(key, call);
    if (kind === "reads" && held[0]) continue;
    const stored = kind === "reads" ? shop.keys.at(key, endedAt - 1) : held.at(-1);
    const [content, { row }] = [contracts.contentOf(stored), shop.rows.at(call.id, call.ended)];
    const values = { name: call.functionName, key, row, held: new InFull(content ?? stored?.type) };
    about(call).must(stored, "{name} ran alone on {on} at {at} ms, and left nothing under {key}.", values);
    must(isRow(content, row!), "After {name}, {key} holds {held}, which is not the JSON of {row}.", values);
    const { expiresAt } = stored!;
    must(expiresAt < Infinity, "{key} was left with no TTL, so a stale copy would stay for ever.", { key });
    about(call).must(
      expiresAt >= call.startedAt + PRODUCT_TTL_MS && expiresAt <= endedAt + PRODUCT_TTL_MS,
      "After {name}, {key} had {seconds} s to live. It should be cached for 600 s.",
      { ...values, seconds: (expiresAt - call.endedAt) / 1000 },
    );
  }
};

/** A call rejects only after 10 s of waiting, or for its own failed query. Reads on one instance may share one. */
function nobodyGivesUp(shop: Shop): void {
  for (const call of callsOf(shop).filter(({ state, ms }) => state === "rejected" && ms < CRASH_MS)) {
    const isItsOwn = (query: Query): boolean =>
      call.functionName === "updateProduct"
        ? within(query.began, call) && (!query.isWrite || isRow(query.args[1], call.args[1] as Product))
        : !query.isWrite && shop.reads.some((read) => overlap(read, call) && overlap(read, query));
    const failed = queriesFor(shop, call.id).filter((each) => each.error && each.instance === call.instance);
    about(call).must(
      failed.some(isItsOwn),
      "{name} on {on} at {at} ms rejected after {ms} ms, though no query of its own had failed: {error}",
      { name: call.functionName, ms: call.ms, error: call.error },
    );
  }
}

/** Rule 3, and its like for a write that committed and then rejected, or crashed 10 s ago. */
function isCurrent(shop: Shop): void {
  contracts.readsGiveRealRows(shop, resolved(shop.reads));
  contracts.writesAreCommitted(shop);
  contracts.readsAreFresh(shop);
  for (const write of shop.writes.filter(({ state }) => state !== "resolved")) {
    const commit = contracts.commitOf(shop, write);
    const dueAt = write.endedAt + (write.state === "crashed" ? CRASH_MS : 0);
    for (const read of resolved(shop.reads)) {
      if (!commit || read.id !== write.id || read.began < write.ended || read.startedAt < dueAt) continue;
      about(read).must(
        shop.rows.matching(read.id, read.value, read.ended)!.ended > commit.began,
        "The read on {on} at {at} ms gave {given}, though an update that ended at {endedAt} ms had committed {row}.",
        { given: read.value, endedAt: write.endedAt, row: commit.row },
      );
    }
  }
  must(resolved(shop.calls).length > 0 || shop.calls.length < 3, "Not one call resolved.");
}

function settlesOnTheRow(shop: Shop): void {
  const quietAt = (call: ProductCall): number =>
    call.state === "crashed" ? call.endedAt + CRASH_MS : shop.reachOf(call).endedAt - 1;
  for (const call of callsOf(shop)) {
    const [key, at] = [productKey(call.id), quietAt(call)];
    const stored = shop.keys.at(key, at);
    const isBusy =
      callsFor(shop, call.id).some((other) => other.startedAt <= at && quietAt(other) > at) ||
      crashTimes(shop, call.id).some((crash) => crash <= at && at < crash + CRASH_MS);
    if (!stored || isBusy || at > shop.world.now) continue;
    const { row } = shop.rows.of(call.id).findLast((each) => touch(each, { startedAt: at, endedAt: at }))!;
    const held = contracts.contentOf(stored) ?? stored.type;
    const values = { at, key, held, row };
    must(
      isRow(held, row!),
      "At {at} ms all calls had ended. {key} held {held}, and the database {row}.",
      values,
    );
  }
}

const crashesFreeOthers = (shop: Shop): void => contracts.crashesHoldNobodyUp(shop, CRASH_MS, PROMPT_MS);
const failuresFreeOthers = (shop: Shop): void => contracts.failuresHoldNobodyUp(shop, CRASH_MS);
const calm = [turns, slowLoads, slowWrites, mixed, failures, crashes];
const consistent = [isCurrent, settlesOnTheRow];

export default lab(__dirname, (rule) => {
  rule(
    "a miss is loaded and cached, and a hit costs no query",
    { id: "miss", readme: 1, points: 1 },
    on(calm, fillsTheCache("reads")),
    on([turns], nobodyGivesUp, contracts.hitsCostNoQuery, contracts.hitsDoNotExtend),
    on([turns], contracts.readsGiveRealRows),
  );
  rule(
    "an update leaves the new row in the database and the cache",
    { id: "update", readme: 2, points: 2 },
    on([turns], nobodyGivesUp, contracts.writesAreCommitted, contracts.readsAreFresh, settlesOnTheRow),
    on(calm, fillsTheCache("writes")),
  );
  rule(
    "a slow load never replaces a newer write",
    { id: "slow-load", readme: 3, points: 2, showTimeline: true },
    on([slowLoads], ...consistent),
  );
  rule(
    "overlapping writes reach the cache in commit order",
    { id: "slow-write", readme: 3, points: 2 },
    on([slowWrites], ...consistent),
  );
  rule(
    "nobody gives up in a queue of slow writes",
    { id: "queue", readme: 3, points: 1 },
    on([queue], ...consistent),
    on([queue, slowLoads, slowWrites, stalls, races, mixed], nobodyGivesUp),
  );
  rule(
    "a call may stall between any two steps",
    { id: "stall", readme: 3, points: 2 },
    on([stalls], ...consistent),
  );
  rule(
    "reads are current in every interleaving",
    { id: "interleaving", readme: 3, points: 2 },
    ...[races, mixed].map((workload) => on([workload], ...consistent)),
  );
  rule(
    "a failed query rejects, misleads nobody and holds nobody up",
    { id: "failure", readme: 4, points: 2 },
    on([failures], contracts.failedWritesReject, nobodyGivesUp, ...consistent, failuresFreeOthers),
    on([lateFailures], nobodyGivesUp, ...consistent, failuresFreeOthers),
  );
  rule(
    "different products do not wait for each other",
    { id: "independent", readme: 5, points: 1 },
    contracts.crowdDoesNotQueue<typeof Answer>((a, id) =>
      id % 3 === 0 ? a.getProduct(id) : a.updateProduct(id, { price: 5 }),
    ),
    on([mixed], contracts.productsDoNotWait),
  );
  rule(
    "a crash at any step leaves no lock and no old row",
    { id: "crash", readme: 6, points: 2 },
    on([crashes], crashesFreeOthers, contracts.crashesLeaveATtl, nobodyGivesUp, ...consistent),
  );
  rule(
    "calls that overlap a crashing write end up right",
    { id: "crash-overlap", readme: 6, points: 1 },
    on([crowdedCrashes], crashesFreeOthers, contracts.crashesLeaveATtl, nobodyGivesUp, ...consistent),
  );
});
