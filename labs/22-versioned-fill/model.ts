import { about, InFull, isRow, type CallRecord, type Product } from "cachelab/spec";
import type { Cache } from "./histories";

export const ROW_MS = 600_000;
export const REFUSAL_MS = 60_000;
export const SLACK_MS = 1000;

export interface Write extends CallRecord {
  id: number;
  version: number;
  /** An invalidation has none. */
  row?: Product;
  /** When it had surely taken effect. A fill need not be waited for. */
  landedAt: number;
}

/** A lookUp that the README does not allow. Without a `rule`, not even a lone fill works. */
export interface Breach {
  rule?: number;
  report(): void;
}

const versionOf = ({ value }: CallRecord): number => (value as Product | null)?.version ?? 0;

/** What the README lets the lookUps of one id give. It leaves open how long the cache remembers a version. */
export class Model {
  private readonly fills: Write[];
  private readonly invalidations: Write[];

  constructor(
    private readonly cache: Cache,
    private readonly writes: Write[],
    private readonly lookUps: CallRecord[],
  ) {
    this.fills = writes.filter(({ row }) => row);
    this.invalidations = writes.filter(({ row }) => !row);
  }

  breachBy(lookUp: CallRecord): Breach | undefined {
    const breach = lookUp.value === null ? undefined : this.wronglyGiven(lookUp);
    return breach ?? this.wronglyWithheld(lookUp);
  }

  private wronglyGiven(lookUp: CallRecord): Breach | undefined {
    const { must } = about(lookUp);
    const given = lookUp.value;
    const offers = this.fills.filter(({ row, began }) => began < lookUp.ended && isRow(given, row!));
    if (offers.length === 0) {
      const report = (): void =>
        must(
          false,
          "The lookUp on {on} at {at} ms gave {given}, which is neither null nor a row that was filled for its id.",
          { given: new InFull(given) },
        );
      return { rule: given === undefined ? undefined : 1, report };
    }
    const sources = offers.filter((fill) => this.mayLast(fill, lookUp.startedAt));
    if (sources.length === 0)
      return {
        rule: 1,
        report: () =>
          must(
            false,
            "The lookUp on {on} at {at} ms gave {given}, though since its fill over 600 s had passed with no fill or invalidation of its id.",
            { given },
          ),
      };
    const barrier = this.invalidations.find(
      (each) =>
        each.version > versionOf(lookUp) &&
        each.ended < lookUp.began &&
        sources.every(({ landedAt }) => landedAt < this.refusalEnd(each)),
    );
    if (!barrier) return undefined;
    const wasUndone = this.invalidations.some(
      ({ version, began }) => version <= barrier.version && began > barrier.began && began < lookUp.began,
    );
    return {
      rule: wasUndone ? 4 : 3,
      report: () =>
        must(
          false,
          "The lookUp on {on} at {at} ms gave {given}, filled at {filledAt} ms, in spite of the invalidation with version {version} at {invalidatedAt} ms.",
          {
            given,
            filledAt: sources.at(-1)!.startedAt,
            version: barrier.version,
            invalidatedAt: barrier.startedAt,
          },
        ),
    };
  }

  private wronglyWithheld(lookUp: CallRecord): Breach | undefined {
    const due = this.fills.findLast(
      (fill) =>
        fill.version > versionOf(lookUp) &&
        fill.landedAt < lookUp.startedAt &&
        !this.writes.some(
          ({ version, row, began, startedAt }) =>
            version > fill.version && (row ? startedAt <= fill.landedAt : began < lookUp.ended),
        ) &&
        lookUp.endedAt < this.lifeEnd(fill),
    );
    if (!due) return undefined;
    const before = this.writes.filter(({ began }) => began < lookUp.began);
    const isRecent = lookUp.startedAt < due.landedAt + SLACK_MS;
    const hasLateInvalidation = before.some(({ row, began }) => !row && began > due.began);
    const rule = lookUp.value
      ? 2
      : hasLateInvalidation
        ? 4
        : isRecent && before.some(({ row }) => !row)
          ? 3
          : 1;
    return {
      rule: isRecent && before.length === 1 ? undefined : rule,
      report: () =>
        about(lookUp).must(
          false,
          "The lookUp on {on} at {at} ms gave {given}, though {row} was filled at {filledAt} ms and no higher version had been invalidated.",
          { given: lookUp.value, row: due.row, filledAt: due.startedAt },
        ),
    };
  }

  /** Whether the row may still be there at `time`, if every later call for its id extended its life. */
  private mayLast(fill: Write, time: number): boolean {
    let end = fill.landedAt + ROW_MS + SLACK_MS;
    for (const { startedAt, landedAt } of this.writes)
      if (startedAt <= end) end = Math.max(end, landedAt + ROW_MS + SLACK_MS);
    return time <= end;
  }

  /** A fill that finds its own version cached need not start the 600 s again. */
  private lifeEnd(fill: Write): number {
    const twin = this.fills.find(
      (other) =>
        other.version === fill.version &&
        this.mayLast(other, fill.startedAt) &&
        !this.wasForgotten(other, fill, ({ value }) => value === null),
    );
    return (twin ?? fill).startedAt + ROW_MS - SLACK_MS;
  }

  /** Nor need an invalidation start the 60 s again, if the cache may know of its version or a higher one. */
  private refusalEnd(invalidation: Write): number {
    const isLower = (lookUp: CallRecord): boolean =>
      lookUp.value !== null && versionOf(lookUp) < invalidation.version;
    const first = this.writes.find(
      (other) => other.version >= invalidation.version && !this.wasForgotten(other, invalidation, isLower),
    );
    return first!.startedAt + REFUSAL_MS - SLACK_MS;
  }

  /** Whether, between the two calls, Redis was empty or a lookUp showed that the first had no effect any more. */
  private wasForgotten(first: Write, second: Write, showsIt: (lookUp: CallRecord) => boolean): boolean {
    if (first.landedAt >= second.startedAt) return false;
    const { keys } = this.cache.keys.states.findLast(({ moment }) => moment < second.began) ?? {};
    return (
      [...(keys?.values() ?? [])].every(({ expiresAt }) => expiresAt < second.startedAt) ||
      this.lookUps.some(
        (lookUp) => lookUp.startedAt > first.landedAt && lookUp.ended < second.began && showsIt(lookUp),
      )
    );
  }
}
