import { diffArrays } from "diff";

/** One place where a wrong answer differs from its reference. An insertion keeps the line before it. */
interface Hunk {
  from: string[];
  to: string[];
}

const codeLines = (source: string): string[] =>
  source.split("\n").filter((line) => !/^\s*(\/\/|\/\*\*|$)/.test(line));

// Solutions differ in whether they take `env` apart.
const plain = (line: string): string => line.trim().replaceAll("env.", "");

export function mistakeIn(wrong: string, reference: string): Hunk[] {
  const hunks: Hunk[] = [];
  let lineBefore = "";
  let open: Hunk | undefined;
  for (const { added, removed, value } of diffArrays(
    codeLines(reference).map(plain),
    codeLines(wrong).map(plain),
  )) {
    if (added || removed) {
      if (!open)
        hunks.push((open = removed ? { from: [], to: [] } : { from: [lineBefore], to: [lineBefore] }));
      open[added ? "to" : "from"].push(...value);
    } else {
      open = undefined;
      lineBefore = value.at(-1)!;
    }
  }
  return hunks;
}

/** The solution with the same mistake, if it has the lines that the mistake changes. */
export function carry(mistake: Hunk[], solution: string): string | undefined {
  const lines = codeLines(solution);
  let hasChangedALine = false;
  for (const { from, to } of mistake) {
    const start = lines.findIndex((_, at) =>
      from.every((line, offset) => plain(lines[at + offset] ?? "") === line),
    );
    const isDeclaration =
      to[0] === from[0] && /^(const [A-Z_]+ =|const \w+ = new |let |import )/.test(to[1] ?? "");
    if (isDeclaration) {
      lines.push(...to.slice(1));
    } else if (start < 0 || from.join("").length < 4) {
      return undefined;
    } else {
      const signature = lines.slice(0, start + 1).findLast((line) => /\bEnv\b/.test(line)) ?? "";
      const prefix = /\benv: Env/.test(signature) ? "env." : "";
      lines.splice(
        start,
        from.length,
        ...to.map((line) => line.replace(/(?<![.\w])(?=(redis|db)\.(?!p?call\("))/g, prefix)),
      );
      hasChangedALine = true;
    }
  }
  return hasChangedALine ? lines.join("\n") : undefined;
}
