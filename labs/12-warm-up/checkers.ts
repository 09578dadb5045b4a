import { about, authoredChanges, contracts, InFull, isRow, must, productKey, within } from "cachelab/spec";
import { IN_FLIGHT_MS } from "cachelab/spec";
import type { AuthoredChange, Period, Product, Query, StoredKey } from "cachelab/spec";
import type { Job, Options, Shop } from "./histories";

const DOUBT_MS = 1000;
const SLACK_MS = 500;

export const idsAskedBy = ({ args }: Query): number[] => [args[0]].flat().map(Number);
const rowIn = (stored: StoredKey | undefined): Product | undefined => contracts.contentOf(stored) as Product;
const queriesOf = (shop: Shop, { call }: Job): Query[] =>
  shop.world.db.log.filter(
    ({ began, sentAt }) => began > call.began && sentAt <= call.endedAt + IN_FLIGHT_MS,
  );
const changesTo = (shop: Shop, ids: number[]): AuthoredChange[] =>
  authoredChanges(shop.keys, shop.world.events, ids.map(productKey));
const editsBy = (shop: Shop, { call }: Job, id: number): AuthoredChange[] =>
  changesTo(shop, [id]).filter(
    ({ instance, moment, at }) => instance && moment > call.began && at <= call.endedAt + IN_FLIGHT_MS,
  );

/** Whether the id may have been due at some time from the call's start to this one. */
function mayBeDue(
  shop: Shop,
  { call, aheadSeconds }: Job,
  id: number,
  ended: number,
  endedAt: number,
): boolean {
  const held = shop.keys.during(productKey(id), {
    began: call.began,
    startedAt: call.startedAt,
    ended,
    endedAt,
  });
  return held.some((stored) => !stored || stored.expiresAt - endedAt < aheadSeconds * 1000 + DOUBT_MS);
}

export function dueRowsAreCached(shop: Shop): void {
  contracts.rejectOnlyWithCause(shop);
  for (const job of shop.jobs) {
    const { call, rows, aheadSeconds } = job;
    const lost = queriesOf(shop, job).flatMap((query) => (query.error ? idsAskedBy(query) : []));
    for (const id of shop.ids) {
      const [key, row] = [productKey(id), rows.find((each) => each.id === id)];
      const stored = editsBy(shop, job, id).findLast(({ after }) => after)?.after;
      if (!row) {
        about(call).must(
          !stored || !job.ids.includes(id),
          "The call on {on} at {at} ms stored {key}, though there is no such product.",
          { key },
        );
        continue;
      }
      const [first] = shop.keys.during(key, call);
      if (lost.includes(id) || (first && first.expiresAt - call.startedAt > aheadSeconds * 1000 - DOUBT_MS))
        continue;
      // A reader may have cached it meanwhile, and either entry may have expired since.
      const last = changesTo(shop, [id]).findLast(
        ({ moment, instance, after }) => within(moment, call) && (instance || after),
      );
      about(call).must(
        last?.after,
        "{key} was due, but the call on {on} at {at} ms ended without having cached it.",
        { key },
      );
      const held = rowIn(last!.after);
      about(call).must(
        !last!.instance ||
          isRow(held, row) ||
          queriesOf(shop, job).some(({ result }) =>
            [result].flat().some((each) => (each as Product)?.id === id && isRow(held, each as Product)),
          ),
        "The call on {on} at {at} ms left {held} under {key}, which is not the JSON of the row {row}.",
        { key, held: new InFull(held ?? last!.after!.type), row: new InFull(row) },
      );
    }
  }
}

export function storesSomething(shop: Shop): void {
  const isCold = shop.jobs.some(({ call, rows }) =>
    rows.some(({ id }) => !shop.keys.during(productKey(id), call).some(Boolean)),
  );
  const hasFailed = shop.world.db.log.some(({ error }) => error);
  must(
    !isCold || hasFailed || changesTo(shop, shop.ids).some(({ instance }) => instance),
    "Some ids were due, and nothing was stored.",
  );
}

export function othersAreLeftAlone(shop: Shop): void {
  for (const job of shop.jobs) {
    const isExempt = (id: number, moment: number, at: number): boolean =>
      !job.ids.includes(id) || !mayBeDue(shop, job, id, moment, at);
    for (const query of queriesOf(shop, job)) {
      const id = idsAskedBy(query).find((each) => isExempt(each, query.began, query.sentAt));
      about(job.call).must(
        id === undefined,
        "The call on {on} at {at} ms asked the database for product {id}, which was not among its due ids.",
        { id },
      );
    }
    for (const id of shop.ids) {
      const [edit] = editsBy(shop, job, id);
      about(job.call).must(
        !edit || !isExempt(id, edit.moment, edit.at),
        "The call on {on} at {at} ms changed the entry of product {id}, or its TTL, though it was not among its due ids.",
        { id },
      );
    }
  }
}

export function mustBeBatched(queries: readonly Query[], ids: number, { batchSize }: Options): void {
  for (const size of queries.map((query) => idsAskedBy(query).length))
    must(
      size >= 1 && size <= batchSize,
      "A query asked for {size} ids. It should ask for between 1 and {batchSize}.",
      { size, batchSize },
    );
  const most = Math.ceil(ids / batchSize);
  must(
    queries.length <= most,
    "With a list of {ids} and a batchSize of {batchSize}, one call's queries came to {count}. The limit is {most}.",
    { ids, batchSize, most, count: queries.length },
  );
}

export function loadsInBatches(shop: Shop): void {
  for (const job of shop.jobs) mustBeBatched(queriesOf(shop, job), job.ids.length, job);
}

export function mustBePaced(
  queries: readonly Query[],
  { gapMs }: Options,
  slackIn: (gap: Period) => number,
): void {
  for (const [index, { sentAt }] of queries.slice(1).entries()) {
    const { endedAt = Infinity } = queries[index];
    must(sentAt >= endedAt, "The query at {sentAt} ms started before the previous one had answered.", {
      sentAt,
    });
    const gap = sentAt - endedAt;
    must(
      gap >= gapMs && gap <= gapMs + slackIn({ startedAt: endedAt, endedAt: sentAt }),
      "The query at {sentAt} ms started {gap} ms after the previous one had answered, and gapMs is {gapMs}.",
      { sentAt, gap, gapMs },
    );
  }
}

export function keepsThePace(shop: Shop): void {
  const slackIn = (gap: Period): number =>
    shop
      .troublesDuring(gap)
      .filter(({ kind }) => kind !== "query")
      .reduce((sum, each) => sum + each.endedAt - each.startedAt, SLACK_MS);
  for (const job of shop.jobs) mustBePaced(queriesOf(shop, job), job, slackIn);
}

/** For an entry that was stored at some time from `from` to `to`. */
export function mustLiveInRange(
  key: string,
  expiresAt: number,
  from: number,
  to: number,
  { ttlSeconds }: Options,
): void {
  const most = Math.ceil((ttlSeconds * 6) / 5);
  must(
    expiresAt >= from + ttlSeconds * 1000 - 1 && expiresAt <= to + most * 1000 + 1,
    "Once stored, {key} had {seconds} s to live. It should get between {ttlSeconds} and {most} s.",
    { key, seconds: (expiresAt - to) / 1000, ttlSeconds, most },
  );
}

export function lifetimesAreInRange(shop: Shop): void {
  for (const job of shop.jobs) {
    for (const id of job.ids) {
      const { key, at, after } = editsBy(shop, job, id).at(-1) ?? {};
      const load = queriesOf(shop, job).find((query) => idsAskedBy(query).includes(id));
      if (after) mustLiveInRange(key!, after.expiresAt, load?.ranAt ?? at!, at!, job);
    }
  }
}

export function entriesStay(shop: Shop): void {
  for (const job of shop.jobs) {
    for (const { key, at, after } of job.rows.flatMap(({ id }) => editsBy(shop, job, id)))
      must(after, "At {at} ms your code removed {key}, so its readers would miss.", { key, at });
  }
}

export function versionsNeverFall(shop: Shop): void {
  for (const { key, at, before, after } of changesTo(shop, shop.ids)) {
    const [newer, older] = [rowIn(before), rowIn(after)];
    must(
      !(Number(older?.version) < Number(newer?.version)),
      "At {at} ms your code replaced {newer} by {older} under {key}.",
      { key, at, newer, older },
    );
  }
}

export function failuresAreReported(shop: Shop): void {
  for (const job of shop.jobs) {
    const queries = queriesOf(shop, job);
    for (const failed of queries.filter(({ error }) => error)) {
      const later = queries.filter(({ began }) => began > failed.began).flatMap(idsAskedBy);
      const id = idsAskedBy(failed).find((each) => later.includes(each));
      about(job.call).must(
        id === undefined,
        "The query for product {id} failed, and the same call asked for it again.",
        { id },
      );
      about(job.call).must(
        job.call.state === "rejected",
        "A query failed, but the call on {on} at {at} ms resolved.",
      );
    }
  }
}
