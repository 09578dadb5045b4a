import { about, authoredChanges, contracts, IN_FLIGHT_MS, InFull, isRow, must, overlap } from "cachelab/spec";
import { productKey, within } from "cachelab/spec";
import type { AuthoredChange, Call, Query, StoredKey } from "cachelab/spec";
import { OTHER_KEYS, type Cache } from "./histories";
import type { Report } from "./starter";

export function reportOf(call: Call): Report {
  const report = call.value as Report | undefined;
  about(call).must(
    Array.isArray(report?.drifted) && [report.checked, ...report.drifted].every(Number.isInteger),
    "The call on {on} at {at} ms gave {given}. It should give checked, a number, and drifted, an array of numbers.",
    { given: new InFull(report) },
  );
  return report!;
}

const idsLoadedBy = (queries: readonly Query[]): number[] =>
  queries.flatMap(({ name, args }) => (name.startsWith("getProduct") ? [args[0]].flat().map(Number) : []));

const queriesOf = (cache: Cache, call: Call): Query[] =>
  cache.world.db.log.filter(({ began }) => within(began, call));
const changesTo = (cache: Cache, keys: string[]): AuthoredChange[] =>
  authoredChanges(cache.keys, cache.world.events, keys);

function isRight(cache: Cache, id: number, stored: StoredKey | undefined, moment: number): boolean {
  const [held, { row }] = [contracts.contentOf(stored), cache.rows.at(id, moment)];
  return row ? isRow(held, row) : held === null;
}

/** What became of a product that had an entry at some time in a call. */
interface Entry {
  id: number;
  key: string;
  first: StoredKey | undefined;
  last: StoredKey | undefined;
  writes: Cache["writes"];
  changes: AuthoredChange[];
  hadDrifted: boolean;
  /** Nobody but the call touched the entry or the row. */
  isStill: boolean;
}

type Audit = Report & Cache["audits"][number] & { entries: Entry[]; loaded: number[] };

/** The calls that resolved. */
function audits(cache: Cache): Audit[] {
  contracts.rejectOnlyWithCause(cache);
  return cache.audits
    .filter(({ call }) => call.state === "resolved")
    .map(({ call, sampleSize }) => {
      const entries = cache.ids.flatMap((id) => {
        const key = productKey(id);
        const held = cache.keys.during(key, call);
        if (!held.some(Boolean)) return [];
        const writes = cache.writes.filter((write) => write.id === id && overlap(write, call));
        const ever = changesTo(cache, [key]);
        const changes = ever.filter(({ moment }) => within(moment, call));
        // Readers cache only current rows, so an entry has drifted only if it was wrong from the first.
        const cachedAt = ever.findLast(({ moment, after }) => after && moment < call.began)?.moment;
        const plantedAt = cache.plantings.findLast((moment) => moment < call.began) ?? 0;
        const hadDrifted =
          Boolean(held[0]) && !isRight(cache, id, held[0], Math.max(cachedAt ?? 0, plantedAt));
        const isStill = writes.length === 0 && changes.every(({ instance }) => instance);
        return [{ id, key, first: held[0], last: held.at(-1), writes, changes, hadDrifted, isStill }];
      });
      return { call, sampleSize, entries, ...reportOf(call), loaded: idsLoadedBy(queriesOf(cache, call)) };
    });
}

export function checksASample(cache: Cache): void {
  for (const { call, sampleSize, entries, checked, drifted, loaded } of audits(cache)) {
    const unsettled = entries.filter(({ isStill }) => !isStill).length;
    const most = Math.min(sampleSize, entries.length);
    about(call).must(
      checked <= most && checked >= most - unsettled,
      "The call on {on} at {at} ms gave {checked} for checked. The count of entries was {entries}, and sampleSize was {sampleSize}.",
      { checked, sampleSize, entries: entries.length },
    );
    const id = loaded.find((each) => !entries.some((entry) => entry.id === each));
    about(call).must(id === undefined, "The call on {on} at {at} ms loaded row {id}, which had no entry.", {
      id,
    });
    const count = new Set([...loaded, ...drifted]).size;
    about(call).must(
      count <= sampleSize + unsettled,
      "The products that the call on {on} at {at} ms loaded or listed come to {count}, and sampleSize was {sampleSize}.",
      { count, sampleSize },
    );
  }
}

export function listsWhatDrifted(cache: Cache): void {
  for (const { call, sampleSize, entries, drifted, loaded } of audits(cache)) {
    for (const [place, id] of drifted.entries()) {
      about(call).must(
        drifted.indexOf(id) === place,
        "The call on {on} at {at} ms listed product {id} twice.",
        { id },
      );
      about(call).must(
        entries.some((entry) => entry.id === id && entry.hadDrifted),
        "The call on {on} at {at} ms listed product {id}, which had no wrong entry but for a write under way.",
        { id },
      );
    }
    for (const { id, key, first } of entries.filter(({ hadDrifted, isStill }) => hadDrifted && isStill)) {
      about(call).must(
        drifted.includes(id) || (sampleSize < entries.length && !loaded.includes(id)),
        "{key} held {held} with no write under way, and the row is {row}. The call on {on} at {at} ms did not list it.",
        {
          key,
          held: new InFull(contracts.contentOf(first)),
          row: new InFull(cache.rows.at(id, call.began).row),
        },
      );
    }
  }
}

export function listsSomething(cache: Cache): void {
  const isBlind = ({ sampleSize, entries, drifted }: Audit): boolean =>
    drifted.length === 0 &&
    sampleSize >= entries.length &&
    entries.some((each) => each.hadDrifted && each.isStill);
  must(
    !audits(cache).some(isBlind),
    "An entry had drifted, and a call that had room for every entry listed none.",
  );
}

export function repairsWhatItLists(cache: Cache): void {
  for (const { call, entries, drifted } of audits(cache)) {
    for (const { id, key, last, writes, changes } of entries) {
      const isRepair = drifted.includes(id) || changes.at(-1)?.instance;
      // A delete that is still to come clears whatever is there.
      if (!isRepair || !last || writes.some(({ ended }) => ended > call.ended)) continue;
      about(call).must(
        isRight(cache, id, last, call.ended),
        "The call on {on} at {at} ms left {held} under {key}, and the database has {row}.",
        { key, held: contracts.contentOf(last), row: cache.rows.at(id, call.ended).row },
      );
      about(call).must(last.expiresAt < Infinity, "The call on {on} at {at} ms left {key} with no TTL.", {
        key,
      });
    }
  }
}

export function leavesTheRestAlone(cache: Cache): void {
  for (const { call, entries } of audits(cache)) {
    for (const { id, key, changes } of entries.filter(({ hadDrifted }) => !hadDrifted)) {
      const edit = changes.find(
        ({ instance, before, moment }) => instance && before && isRight(cache, id, before, moment),
      );
      about(call).must(
        !edit,
        "The call on {on} at {at} ms deleted {key}, or changed it or its TTL, though it was right.",
        { key },
      );
    }
  }
  const edit = changesTo(cache, OTHER_KEYS).find(({ instance }) => instance);
  must(!edit, "Your code deleted {key}, or changed it or its TTL, though it is not an entry.", {
    key: new InFull(edit?.key),
  });
}

export function endsInTime(cache: Cache): void {
  const limitMs = 2 * cache.setting.graceMs + 1000;
  for (const { call } of audits(cache).filter(
    (each) => each.sampleSize <= 20 && contracts.isUntroubled(cache, each.call),
  ))
    about(call).must(
      call.ms <= limitMs,
      "The call on {on} at {at} ms took {ms} ms. The limit is {limitMs} ms.",
      { ms: call.ms, limitMs },
    );
}

export function failsWithTheDatabase(cache: Cache): void {
  for (const { call } of cache.audits) {
    const queries = queriesOf(cache, call);
    if (queries.length === 0 || queries.some(({ error }) => !error)) continue;
    about(call).must(
      call.state === "rejected",
      "Every query failed, but the call on {on} at {at} ms resolved.",
    );
    const edit = changesTo(cache, cache.ids.map(productKey)).find(
      ({ instance, moment, at }) => instance && moment > call.began && at <= call.endedAt + IN_FLIGHT_MS,
    );
    about(call).must(
      !edit,
      "The call on {on} at {at} ms changed or deleted {key}, though every query failed.",
      { key: edit?.key },
    );
  }
}
