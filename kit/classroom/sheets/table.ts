import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding.js";
import Papa from "papaparse";
import { printable } from "../../services/text";
import { UserError } from "../../services/user-error";

export interface Row {
  /** As a spreadsheet numbers it. */
  number: number;
  cells: string[];
}

export interface Table {
  path: string;
  header: string[];
  rows: Row[];
}

export interface TableForm {
  /** What is expected, for the message when it is not found. */
  description: string;
  isHeader(cells: string[], below: string[][]): boolean;
}

const LARGEST_TABLE_BYTES = 64 * 2 ** 20;
const DELIMITERS = [",", ";", "\t", "|"];
const MOST_TITLE_ROWS = 20;

export const keyOf = (cell: string = ""): string =>
  cell
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_-]+/g, " ")
    .trim();

export const columnNamed = (header: string[], ...names: string[]): number =>
  names.map((name) => header.findIndex((cell) => keyOf(cell) === name)).find((index) => index >= 0) ?? -1;

export const rowError = (
  { path }: Pick<Table, "path">,
  { number }: Pick<Row, "number">,
  problem: string,
): UserError => new UserError(printable(`${path}, row ${number}: ${problem}`));

/** A number with a decimal point or a decimal comma. "1,000" could be either, so it is none. */
export function numberIn(cell: string = ""): number | undefined {
  const text = cell.normalize("NFKC").trim();
  return /^\+?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d\d?)?$/i.test(text) && !/^[1-9]\d*,\d{3}$/.test(text)
    ? Number(text.replace(",", "."))
    : undefined;
}

function textIn(path: string, encoding: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new UserError(`There is no file ${path}.`);
  if (stats.size > LARGEST_TABLE_BYTES)
    throw new UserError(`${path} is over ${LARGEST_TABLE_BYTES / 2 ** 20} MB.`);
  if (!normalizeEncoding(encoding))
    throw new UserError(`There is no encoding "${encoding}". Examples: windows-1252, gbk, shift_jis.`);
  const bytes = readFileSync(path);
  // One option serves the roster and the overrides, and often only one of them needs it.
  const text = legacyHookDecode(bytes, isUtf8(bytes) ? "utf-8" : encoding);
  if (/[\0\ufffd]/.test(text))
    throw new UserError(
      `${path} is not CSV text in ${encoding}. Save it as "CSV UTF-8", or name its encoding, as in --encoding windows-1252 or --encoding gbk.`,
    );
  return text.replace(/\r\n?/g, "\n");
}

/** Reads a CSV as spreadsheets save it: with any common delimiter, a title above it, and empty rows. */
export function readTable(path: string, form: TableForm, encoding: string = "utf-8"): Table {
  const text = textIn(path, encoding);
  for (const delimiter of DELIMITERS) {
    const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: "\n" });
    const rows = data
      .map((cells, index) => ({ number: index + 1, cells }))
      .filter(({ cells }) => cells.some((cell) => cell.trim()));
    const start = rows.slice(0, MOST_TITLE_ROWS).findIndex(({ cells }, at) =>
      form.isHeader(
        cells,
        rows.slice(at + 1, at + 3).map((row) => row.cells),
      ),
    );
    if (start < 0) continue;
    if (errors.length > 0)
      throw rowError(
        { path },
        { number: errors[0].row! + 1 },
        "a quotation mark is out of place or never closed",
      );
    const header = rows[start].cells;
    const body = rows.slice(start + 1).filter(({ cells }) => cells.join() !== header.join());
    const long = body.find(({ cells }) => cells.slice(header.length).some((cell) => cell.trim()));
    if (long)
      throw rowError(
        { path },
        long,
        `it has more cells than the header. Put quotes around text that holds "${delimiter}".`,
      );
    return {
      path,
      header,
      rows: body.map(({ number, cells }) => ({ number, cells: header.map((_, at) => cells[at] ?? "") })),
    };
  }
  throw new UserError(`${path} is not ${form.description}.`);
}
