import { matchLab, type Lab } from "../../course/labs";
import { grouped } from "../grouped";
import { idIn, type Cell } from "./csv";
import { columnNamed, numberIn, readTable, rowError, type Row, type Table, type TableForm } from "./table";

/** The instructor's decision: with a lab, its file or its score; without one, a file to disregard. */
export interface Override {
  student: string;
  lab?: string;
  file?: string;
  score?: number;
  reason: string;
  /** Where it was written, for messages. */
  path: string;
  number: number;
}

export const OVERRIDE_COLUMNS = ["student", "lab", "file", "score", "reason"] as const;

const FORM: TableForm = {
  description: `an overrides file, whose header is ${OVERRIDE_COLUMNS.join(",")}`,
  isHeader: (cells) =>
    columnNamed(cells, "student") >= 0 &&
    columnNamed(cells, "lab") >= 0 &&
    columnNamed(cells, "file", "score") >= 0,
};

function overrideIn(table: Table, row: Row, course: Lab[]): Override {
  const [student, labName, file, scoreText, reason] = OVERRIDE_COLUMNS.map(
    (name) => row.cells[columnNamed(table.header, name)]?.trim() ?? "",
  );
  const lab = labName ? matchLab(labName, course)?.slug : undefined;
  const score = numberIn(scoreText);
  const problem = [
    !student && "it names no student",
    labName && !lab && `there is no lab "${labName}"`,
    !file === !scoreText && "give either a file or a score",
    scoreText && score === undefined && `"${scoreText}" is not a score, such as 7 or 7.5`,
    scoreText && !lab && "a score needs a lab",
    scoreText && !reason && "a score needs a reason",
  ].find(Boolean);
  if (problem) throw rowError(table, row, `${problem}.`);
  return {
    student: idIn(student),
    lab,
    file: file || undefined,
    score,
    reason,
    path: table.path,
    number: row.number,
  };
}

export function readOverrides(paths: string[], course: Lab[], encoding?: string): Override[] {
  const overrides = paths.flatMap((path) => {
    const table = readTable(path, FORM, encoding);
    return table.rows.map((row) => overrideIn(table, row, course));
  });
  const seen = new Map<string, Override>();
  for (const override of overrides) {
    const key = JSON.stringify([override.student, override.lab ?? [override.file]]);
    const earlier = seen.get(key) ?? override;
    if (earlier.file !== override.file || earlier.score !== override.score)
      throw rowError(override, override, `it contradicts row ${earlier.number} of ${earlier.path}.`);
    seen.set(key, earlier);
  }
  return [...seen.values()];
}

/** A mistyped id or score must not pass in silence. Rows for labs that are not set are left alone. */
export function checkOverrides(
  overrides: Override[],
  maxScores: Record<string, number>,
  students?: Set<string>,
): void {
  for (const override of overrides) {
    const { student, lab, score = 0 } = override;
    if (lab && !(lab in maxScores)) continue;
    if (students && !students.has(student))
      throw rowError(
        override,
        override,
        `there is no student "${student}". Use the first column of grades.csv, or give --roster for someone who handed in nothing.`,
      );
    if (lab && score > maxScores[lab])
      throw rowError(override, override, `${lab} has ${maxScores[lab]} points, so it cannot score ${score}.`);
  }
}

export function overridesByStudent(overrides: Override[]): (student: string) => Override[] {
  const groups = grouped(overrides, ({ student }) => [student]);
  return (student) => groups.get(student) ?? [];
}

/** The rows as they would be written, without where they were read. */
export const decisionsIn = (overrides: Override[]): Cell[][] =>
  overrides.map(({ student, lab, file, score, reason }) => [student, lab, file, score, reason]);
