import { UserError } from "../../services/user-error";
import { csvOf, lateCell } from "../sheets/csv";
import type { Standing } from "./report";
import { isPointsRow, type Roster } from "../sheets/roster";
import { columnNamed, keyOf, numberIn, rowError } from "../sheets/table";

export interface CanvasAssignment {
  /** The column's header. Canvas finds an existing assignment by the id at its end. */
  title: string;
  column: number;
  points?: number;
}

const DEFAULT_TITLE = "cachelab";
const WITH_ID = /^(.*?) ?\((\d+)\)$/;
// Canvas would offer to make an assignment of any other column. It skips one with "Final Score" in its name.
const LATE_HEADER = "Late (not part of the Final Score)";

export function canvasAssignment(name: string | undefined, roster: Roster | undefined): CanvasAssignment {
  const title = name ?? DEFAULT_TITLE;
  if (roster?.kind !== "canvas") return { title, column: -1 };
  const { rows, path } = roster.table;
  const header = roster.table.header.map((cell) => cell.normalize("NFKC"));
  const assignments = header.filter((cell) => WITH_ID.test(cell.trim()));
  const matches = assignments.filter((cell) =>
    WITH_ID.exec(cell.trim())!.some((part) => keyOf(part) === keyOf(title)),
  );
  if (matches.length > 1)
    throw new UserError(
      `${path} has several assignments called ${title}. Give --assignment one of: ${matches.join("; ")}`,
    );
  if (matches.length === 0) return { title, column: -1 };
  const column = header.indexOf(matches[0]);
  const row = rows.find(isPointsRow);
  const written = row?.cells[column].trim();
  if (written && numberIn(written) === undefined)
    throw rowError({ path }, row!, `the points possible for ${title} must be a number, not "${written}".`);
  return { title: matches[0].trim(), column, points: numberIn(written) || undefined };
}

/** Canvas matches rows by ID. Someone with no grade from us keeps the one that the roster shows. */
export function canvasCsv(
  standings: Standing[],
  { title, column }: CanvasAssignment,
  points: number,
  roster?: Roster,
): string {
  const isCanvasRoster = roster?.kind === "canvas";
  const section = isCanvasRoster ? columnNamed(roster.table.header, "section") : -1;
  const rows = standings.flatMap(({ student, name, lms, enrolled, grade, late }) => {
    const id = isCanvasRoster ? enrolled?.id : lms === "canvas" && student;
    const cells = enrolled?.row.cells ?? [];
    return id ? [[name, id, cells[section], grade ?? cells[column], lateCell(late)]] : [];
  });
  return csvOf([
    ["Student", "ID", "Section", title, LATE_HEADER],
    ["Points Possible", "", "", points, ""],
    ...rows,
  ]);
}
