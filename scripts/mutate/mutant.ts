/** A valid solution with one change. */
export interface Mutant {
  /** Such as "right/pipelined.ts:12 without await". */
  name: string;
  source: string;
}

/** One replacement in a source text. */
export interface Edit {
  what: string;
  start: number;
  end: number;
  text: string;
}

export function mutantOf(name: string, source: string, { what, start, end, text }: Edit): Mutant {
  const line = source.slice(0, start).split("\n").length;
  return { name: `${name}:${line} ${what}`, source: source.slice(0, start) + text + source.slice(end) };
}
