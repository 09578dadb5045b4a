import { about, contracts, overlap, touch, within, type ProductCall, type Query } from "cachelab/spec";
import type { Shop } from "./histories";

/** What a second query for one load came after, which says which rule it breaks. */
export type Occasion = "same moment" | "later moment" | "other id" | "update";

/** Pairs each query with the earliest read that could have sent it and has not sent one. */
function sendersOf(shop: Shop, id: number): Map<Query, ProductCall> {
  const senders = new Map<Query, ProductCall>();
  for (const load of shop.loadsOf(id)) {
    const sender = contracts.readersOf(shop, id, load).find((read) => ![...senders.values()].includes(read));
    if (sender) senders.set(load, sender);
  }
  return senders;
}

/** Undefined if the later read had a right to a query of its own. */
function occasionOf(shop: Shop, first: ProductCall, later: ProductCall, load: Query): Occasion | undefined {
  const { id, instance, began, startedAt } = first;
  const [span, period] = [
    { began, ended: load.began },
    { startedAt, endedAt: load.sentAt },
  ];
  const writes = shop.writes.filter((write) => write.id === id);
  const hasOvertaken = (write: ProductCall): boolean =>
    write.instance === instance ? overlap(write, span) : touch(shop.reachOf(write), period);
  if (later.began > first.ended || writes.some(hasOvertaken) || shop.wasMeddledWith(id, period))
    return undefined;
  const own = shop.calls.filter((call) => call.instance === instance);
  if (
    writes.some(
      (write) =>
        write.began < load.began &&
        own.some((call) => call.began < write.ended && call.began !== write.began && overlap(call, span)),
    )
  )
    return "update";
  if (own.some((call) => call.args[0] !== id && within(call.began, span))) return "other id";
  return later.startedAt === startedAt ? "same moment" : "later moment";
}

export const loadsAreShared = (occasion: Occasion) => (shop: Shop) => {
  for (const id of shop.ids) {
    for (const [shared, first] of sendersOf(shop, id)) {
      for (const load of shop.loadsOf(id)) {
        // After a failure the next read queries again.
        const isSecond = load.began > shared.began && (!shared.error || load.began < shared.ended);
        const later =
          isSecond && load.instance === shared.instance && contracts.readersOf(shop, id, load).at(-1);
        if (!later) continue;
        about(later).must(
          occasionOf(shop, first, later, load) !== occasion,
          "Reads of id {id} that overlapped on {on} caused a query at {first} ms and another at {second} ms, with no update of it in between.",
          { id, first: shared.sentAt, second: load.sentAt },
        );
      }
    }
  }
};

/** A read that had time to join a load, with no other way to get the row, fails with it. */
export function failuresAreShared(shop: Shop): void {
  for (const read of shop.reads.filter(({ state }) => state === "resolved")) {
    const load = shop.loadsOf(read.id).find((each) => each.error && within(each.ended, read));
    if (load?.instance !== read.instance || load.endedAt! - read.startedAt < 30) continue;
    const period = { startedAt: Math.min(load.sentAt, read.startedAt), endedAt: read.endedAt };
    const earlier = shop.calls.filter(({ began }) => began < read.ended);
    about(read).must(
      shop.troublesDuring(period).some(({ kind }) => kind !== "query") ||
        earlier.some((call) => call.instance !== read.instance || call.functionName === "updateProduct"),
      "The read on {on} at {at} ms overlapped a query for its id that failed, but it resolved.",
    );
  }
}

/** A read may share the failure of a load, unless an update had overtaken that load and resolved before the read. */
export function onlySharersReject(shop: Shop): void {
  const rejected = [...shop.reads, ...shop.writes].filter(({ state }) => state === "rejected");
  for (const call of rejected) {
    const mayShare = (load: Query): boolean => {
      if (call.functionName === "updateProduct")
        return within(load.began, call) && !sendersOf(shop, call.id).has(load);
      const isOvertaken = shop.writes.some(
        (write) =>
          write.id === call.id &&
          write.instance === call.instance &&
          write.ended < call.began &&
          load.began < (contracts.commitOf(shop, write)?.began ?? 0),
      );
      const readers = contracts.readersOf(shop, call.id, load);
      return !isOvertaken && load.ended < call.ended && readers.some(({ ended }) => ended > call.began);
    };
    about(call).must(
      shop.loadsOf(call.id).some((load) => load.error && mayShare(load)),
      "The call of {name} on {on} at {at} ms rejected, though no query that it could rely on had failed: {error}",
      { name: call.functionName, error: call.error },
    );
  }
}
