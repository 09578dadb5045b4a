import escapeHtml from "escape-html";
import { csvOf, lateCell } from "../sheets/csv";
import type { Standing } from "./report";
import type { Roster } from "../sheets/roster";
import { columnNamed } from "../sheets/table";
import { worksheetColumns } from "../sheets/worksheet-columns";

const OUR_COMMENT = "cachelab: ";

/** The teacher's worksheet with our grades in it. Every other cell stays, and so does a comment that a person wrote. */
export function moodleCsv(standings: Standing[], { table }: Roster): string {
  const columns = worksheetColumns(table);
  const byRow = new Map(standings.map((standing) => [standing.enrolled?.row, standing]));
  const header = [...table.header];
  // Moodle finds its columns by name, and skips this one.
  const late = columnNamed(header, "late") < 0 ? header.push("Late") - 1 : columnNamed(header, "late");
  const rows = table.rows.map((row) => {
    const standing = byRow.get(row);
    const cells = [...row.cells];
    cells[late] = lateCell(standing?.late);
    if (standing?.grade === undefined) return cells;
    // Moodle reads a decimal point in every language.
    cells[columns.grade] = String(standing.grade);
    const comment = cells[columns.feedback]?.trim();
    if (comment === "" || comment?.startsWith(OUR_COMMENT))
      cells[columns.feedback] = OUR_COMMENT + escapeHtml(standing.summary);
    return cells;
  });
  return `\ufeff${csvOf([header, ...rows])}`;
}
