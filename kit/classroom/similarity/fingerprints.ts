import { crc32 } from "node:zlib";
import jsTokens from "js-tokens";

export interface Token {
  /** What is left when names are disregarded. */
  shape: string;
  line: number;
}

/** Tokens in a run. Shorter runs turn up in unrelated code. */
const RUN_LENGTH = 12;
const WINDOW = 4;
const MOST_TOKENS = 20_000;
const UNSEEN = /Comment$|^WhiteSpace$|^LineTerminatorSequence$/;
const OPTIONAL = new Set([";", ",", "{", "}"]);
const KEYWORDS = new Set(
  "async await break case catch class continue do else export false finally for function if import in instanceof new null of return switch this throw true try typeof undefined while".split(
    " ",
  ),
);

/** Code without what a copier changes first: comments, layout, names of variables and kinds of quotes. */
export function tokensOf(code: string): Token[] {
  const tokens: Token[] = [];
  let line = 0;
  for (const { type, value } of jsTokens(code)) {
    if (tokens.length === MOST_TOKENS) break;
    if (!UNSEEN.test(type) && !OPTIONAL.has(value)) {
      const isProperty = tokens.at(-1)?.shape.endsWith(".") && tokens.at(-1)?.shape !== "...";
      const isName = type === "IdentifierName" && !isProperty && !KEYWORDS.has(value);
      tokens.push({
        shape: isName ? "name" : type === "StringLiteral" ? `"${value.slice(1, -1)}"` : value,
        line,
      });
    }
    if (value.includes("\n")) line += value.split("\n").length - 1;
  }
  return tokens;
}

/** A hash of the run of tokens that starts at each place. */
export function runHashes(tokens: Token[]): number[] {
  const shapes = tokens.map(({ shape }) => shape);
  // 31 bits, which V8 keeps without a box.
  return shapes.slice(RUN_LENGTH - 1).map((_, at) => crc32(shapes.slice(at, at + RUN_LENGTH).join(" ")) >> 1);
}

/** Winnowing: the least hash of each window, so that any long enough shared passage shares a fingerprint. */
export function fingerprintsOf(hashes: number[]): number[] {
  return [...new Set(hashes.slice(WINDOW - 1).map((_, at) => Math.min(...hashes.slice(at, at + WINDOW))))];
}

/** The lines, from 0, that are part of a run with one of these hashes. */
export function linesWith(code: string, hashes: Set<number>): Set<number> {
  const tokens = tokensOf(code);
  return new Set(
    runHashes(tokens).flatMap((hash, at) =>
      hashes.has(hash) ? tokens.slice(at, at + RUN_LENGTH).map(({ line }) => line) : [],
    ),
  );
}
