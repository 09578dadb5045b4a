import { about, InFull } from "../rules/violation";
import { describeValue } from "../timeline/describe";
import { rejectOnlyWithCause } from "./calls";
import { resolved, within } from "./spans";
import type { ProductCall, Shop } from "./product-scene";
import type { Version } from "./row-history";
import { commitOf } from "./writes";

/** A read that gave a version which `write` had replaced, and had resolved, before the read began. */
export interface StaleRead {
  read: ProductCall;
  given: Version;
  write: ProductCall;
}

/** Each read gives a row that its product has had, or null if it had none, and rejects only if something failed. */
export function readsGiveRealRows(shop: Shop, reads: ProductCall[] = shop.reads): void {
  rejectOnlyWithCause(shop, reads);
  for (const read of resolved(reads)) {
    if (shop.rows.matching(read.id, read.value, read.ended)) continue;
    const { row } = shop.rows.at(read.id, read.ended);
    const isLookalike = describeValue(read.value) === describeValue(row) || typeof read.value === "string";
    const [given, wanted] = [read.value, row].map((value) => (isLookalike ? new InFull(value) : value));
    about(read).must(
      false,
      "The read of product {id} on {on} at {at} ms gave {given}, and the database has {wanted}.",
      {
        id: read.id,
        given,
        wanted,
      },
    );
  }
}

export function staleReads(shop: Shop): StaleRead[] {
  return resolved(shop.reads).flatMap((read) => {
    const given = shop.rows.matching(read.id, read.value, read.ended);
    const write = resolved(shop.writes).findLast(
      (each) =>
        given &&
        each.id === read.id &&
        each.ended < read.began &&
        given.ended <= (commitOf(shop, each)?.began ?? 0),
    );
    return given && write ? [{ read, given, write }] : [];
  });
}

/**
 * The race that the early labs leave out: some read loaded this version before a write, and had not
 * finished storing it when that write committed.
 */
export function wasFilledSlowly(shop: Shop, id: number, version: Version): boolean {
  return shop.loadsOf(id).some((load) => {
    if (!within(load.ran, version)) return false;
    const readers = shop.reads.filter(
      (read) => read.id === id && read.instance === load.instance && within(load.began, read),
    );
    // A fill that the read did not wait for is the next command that stores what was loaded.
    const text = JSON.stringify(load.result);
    const fill = shop.world.events.find(
      ({ kind, instance, moment, at, args }) =>
        kind === "redis" &&
        instance === load.instance &&
        moment > load.ended &&
        readers.some((read) => at <= shop.reachOf(read).endedAt) &&
        (version.row
          ? args!.flat().some((arg) => String(arg).includes(text))
          : String(args).includes(String(id))),
    );
    return version.ended < Math.max(load.ended, fill?.moment ?? 0, ...readers.map(({ ended }) => ended));
  });
}

/** No read is stale, or none of those that `counts` picks out. */
export function readsAreFresh(shop: Shop, counts: (stale: StaleRead) => boolean = () => true): void {
  for (const { read, given, write } of staleReads(shop).filter(counts)) {
    about(read).must(
      false,
      "The read on {on} at {at} ms gave {given}, though the write of {written} had resolved before it began.",
      { given: given.row, written: commitOf(shop, write)!.row },
    );
  }
}
