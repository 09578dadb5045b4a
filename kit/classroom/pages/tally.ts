import type { StudentReport } from "../gradebook/report";
import type { SetLab } from "../marking/run";

export interface LabTally extends SetLab {
  scores: number[];
  notHandedIn: number;
  notGraded: number;
  /** Answers that compile and are not the starter. Only these say which checks are hard. */
  attempts: number;
  /** By check. */
  failures: Map<string, number>;
}

export const emptyTally = (lab: SetLab): LabTally => ({
  ...lab,
  scores: [],
  notHandedIn: 0,
  notGraded: 0,
  attempts: 0,
  failures: new Map(),
});

export function addToTallies(tallies: LabTally[], { labs }: StudentReport): void {
  for (const [index, { state, score, result, isStarter }] of labs.entries()) {
    const tally = tallies[index];
    if (score !== undefined) tally.scores.push(score);
    else if (state === "not handed in") tally.notHandedIn++;
    else tally.notGraded++;
    if (!result || result.problem || isStarter) continue;
    tally.attempts++;
    for (const { name } of result.checks.filter(({ passed, notGraded }) => !passed && !notGraded))
      tally.failures.set(name, (tally.failures.get(name) ?? 0) + 1);
  }
}
