import { about, IN_FLIGHT_MS, InFull, isRow, type CallRecord, type Product } from "cachelab/spec";
import type { Cache } from "./histories";

export const ROW_MS = 600_000;
export const REFUSAL_MS = 60_000;
export const SLACK_MS = 1000;
export const LANDING_MS = 30;

interface Write extends CallRecord {
  version: number;
  /** An invalidation has none. */
  row?: Product;
  /** When it had surely taken effect. A fill need not be waited for. */
  landedAt: number;
}

const versionOf = ({ value }: CallRecord): number => (value as Product | null)?.version ?? 0;

/** What the README lets the lookUps of one id give. It leaves open how long the cache remembers a version. */
export class Model {
  /** The README's rule that the latest check was of. None if not even a lone fill works. */
  rule: number | undefined;
  private readonly writes: Write[];
  private readonly lookUps: CallRecord[];

  constructor(
    private readonly cache: Cache,
    id: number,
  ) {
    const calls = cache.calls.filter(({ args: [first] }) => ((first as Product).id ?? first) === id);
    this.lookUps = calls.filter(
      ({ functionName, state }) => functionName === "lookUp" && state === "resolved",
    );
    this.writes = calls
      .filter(({ functionName }) => functionName !== "lookUp")
      .map((call) => {
        const row = call.functionName === "fill" ? (call.args[0] as Product) : undefined;
        const landedAt = cache.reachOf({
          ...call,
          endedAt: call.endedAt + LANDING_MS - IN_FLIGHT_MS,
        }).endedAt;
        return { ...call, row, version: row?.version ?? (call.args[1] as number), landedAt };
      });
  }

  /** Fails at the first lookUp that the README does not allow. */
  check(): void {
    for (const lookUp of this.lookUps) {
      if (lookUp.value !== null) this.checkRowGiven(lookUp);
      this.checkNoneWithheld(lookUp);
    }
  }

  private checkRowGiven(lookUp: CallRecord): void {
    const [{ must }, given] = [about(lookUp), lookUp.value];
    const past = this.writes.filter(({ began }) => began < lookUp.ended);
    const offers = past.filter(({ row }) => row && isRow(given, row));
    const sources = offers.filter((fill) => this.mayLast(fill, lookUp.startedAt));
    this.rule = given === undefined ? undefined : 1;
    must(
      offers.length > 0,
      "The lookUp on {on} at {at} ms gave {given}, which is neither null nor a row that was filled for its id.",
      { given: new InFull(given) },
    );
    must(
      sources.length > 0,
      "The lookUp on {on} at {at} ms gave {given}, though since its fill over 600 s had passed with no fill or invalidation of its id.",
      { given },
    );

    const invalidations = past.filter(({ row }) => !row);
    const barrier = invalidations.find(
      (each) =>
        each.version > versionOf(lookUp) &&
        each.ended < lookUp.began &&
        sources.every(({ landedAt }) => landedAt < this.refusalEnd(each)),
    );
    if (!barrier) return;
    const { version, began, startedAt: invalidatedAt } = barrier;
    this.rule = invalidations.some((late) => late.version <= version && late.began > began) ? 4 : 3;
    must(
      false,
      "The lookUp on {on} at {at} ms gave {given}, filled at {filledAt} ms, in spite of the invalidation with version {version} at {invalidatedAt} ms.",
      { given, filledAt: sources.at(-1)!.startedAt, version, invalidatedAt },
    );
  }

  private checkNoneWithheld(lookUp: CallRecord): void {
    const past = this.writes.filter(({ began }) => began < lookUp.ended);
    const mayBlock = (other: Write, fill: Write): boolean =>
      other.version > fill.version && (!other.row || other.startedAt <= fill.landedAt);
    const due = past.findLast(
      (fill) =>
        fill.row &&
        fill.version > versionOf(lookUp) &&
        fill.landedAt < lookUp.startedAt &&
        !past.some((other) => mayBlock(other, fill)) &&
        lookUp.endedAt < this.lifeEnd(fill),
    );
    if (!due) return;
    const isRecent = lookUp.startedAt < due.landedAt + SLACK_MS;
    const invalidation = past.findLast(({ row }) => !row);
    if (isRecent && past.length === 1) this.rule = undefined;
    else if (lookUp.value) this.rule = 2;
    else if (invalidation && invalidation.began > due.began) this.rule = 4;
    else this.rule = invalidation && isRecent ? 3 : 1;
    about(lookUp).must(
      false,
      "The lookUp on {on} at {at} ms gave {given}, though {row} was filled at {filledAt} ms and no higher version had been invalidated.",
      { given: lookUp.value, row: due.row, filledAt: due.startedAt },
    );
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
    const twin = this.writes.find(
      (other) =>
        other.row &&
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
