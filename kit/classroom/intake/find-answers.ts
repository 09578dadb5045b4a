import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import type { Lab } from "../../course/labs";
import { listOf } from "../../services/text";
import { grouped } from "../grouped";
import { answerAt, plainText, type Answer } from "./answer";
import { isCode, isInSolutions, isOpaque, isTestOrTypes, labOfFile, labOfFolder } from "./file-names";
import { oncePer } from "./once-per";
import type { UnpackedFile } from "./unpack";

export type Finding =
  | ({ kind: "found"; isStarter: boolean } & Answer)
  | { kind: "missing" }
  /** A person has to look. It must never become a score of 0. */
  | { kind: "unsettled"; reason: string };

export interface Submission {
  /** By slug. */
  labs: Record<string, Finding>;
  /** Files that could be work, but belong to no lab. */
  unmatched: string[];
}

export interface FindOptions {
  /** Every lab there is, so that the answer to a lab that is not set is not taken for a stray file. */
  course: Lab[];
  /** By slug, the file that counts, as its path or the end of it. */
  chosen?: Record<string, string>;
  /** Files to leave out, named in the same way. */
  disregarded?: string[];
}

const MOST_CANDIDATES = 20;

/** By name, the text of each file in a lab's folder but the answer. */
const shippedWith = oncePer((lab: Lab): Map<string, string> => {
  const files = readdirSync(lab.folder, { withFileTypes: true }).filter(
    (file) => file.isFile() && file.name !== `${lab.slug}.ts`,
  );
  return new Map(files.map(({ name }) => [name, plainText(readFileSync(join(lab.folder, name))).trim()]));
});

const unsettled = (reason: string): Finding => ({ kind: "unsettled", reason });

const isStarter = ({ files, sources }: Answer, lab: Lab): boolean =>
  sources.get(files.entry)!.trim() === shippedWith(lab).get("starter.ts");

function settle(answers: Answer[], lab: Lab): Finding {
  if (answers.length === 0) return { kind: "missing" };
  const edited = answers.filter((answer) => !isStarter(answer, lab));
  const rivals = edited.length > 0 ? edited : answers;
  const problem = rivals.find((answer) => answer.problem)?.problem;
  if (problem) return unsettled(problem);
  if (edited.some(({ digest }) => digest !== edited[0].digest))
    return unsettled(`different files could be the answer: ${listOf(edited.map(({ path }) => path))}`);
  return { kind: "found", isStarter: edited.length === 0, ...rivals[0] };
}

function filesCalled(wanted: string, files: UnpackedFile[]): UnpackedFile[] {
  const tidy = posix.normalize(wanted.normalize().replaceAll("\\", "/"));
  const exact = files.filter(({ path }) => path === tidy);
  return exact.length > 0
    ? exact
    : files.filter(({ path }) => path.endsWith(`/${tidy}`) && !isInSolutions(path));
}

function chosenFinding(wanted: string, lab: Lab, files: UnpackedFile[]): Finding {
  const matches = filesCalled(wanted, files);
  if (matches.length === 0) return unsettled(`the override names ${wanted}, which was not handed in`);
  if (!isCode(wanted)) return unsettled(`the override names ${wanted}, which is not a .ts or .js file`);
  return settle(
    matches.slice(0, MOST_CANDIDATES).map((file) => answerAt(file, lab, files)),
    lab,
  );
}

// Parts of specs that an earlier release had, and that work handed in from it still holds.
const SHIPPED_EARLIER: Record<string, string> = {
  "bloom-rebuild": "probes.ts",
  "jittered-ttl": "spread.ts",
  "circuit-breaker": "service.ts",
  "cdc-invalidation": "writers.ts",
  lease: "shelf.ts",
  reconcile: "entries.ts",
};

/** Whether the course put the file there. A starter.ts that someone wrote in is theirs. */
function isShipped({ path, bytes }: UnpackedFile, course: Lab[], answers: Answer[]): boolean {
  const name = posix.basename(path);
  const text = bytes && plainText(bytes);
  if (text && course.some((lab) => shippedWith(lab).get(name) === text.trim())) return true;
  // The student's copy of the course may be of another release, so a file is also known by its place.
  if (name === "starter.ts") return answers.some(({ files, sources }) => sources.get(files.entry) === text);
  const home = labOfFolder(path, course);
  if (!home || labOfFile(path, course) === home) return false;
  return shippedWith(home).has(name) || SHIPPED_EARLIER[home.slug] === name;
}

/** Decides which file answers each lab. Where that would take a guess, it says what is in the way. */
export function findAnswers(
  handedIn: UnpackedFile[],
  labs: Lab[],
  { course, chosen = {}, disregarded = [] }: FindOptions,
): Submission {
  const leftOut = new Set(disregarded.flatMap((name) => filesCalled(name, handedIn)));
  const files = handedIn.filter((file) => !leftOut.has(file));
  const own = files.filter(({ path }) => !isInSolutions(path) && !isTestOrTypes(path));
  const code = own.filter((file) => isCode(file.path) && !isShipped(file, course, []));
  const named = grouped(code, ({ path }) => [labOfFile(path, course)?.slug]);
  const candidates = new Map(
    course.map((lab) => [
      lab.slug,
      (named.get(lab.slug) ?? []).slice(0, MOST_CANDIDATES).map((file) => answerAt(file, lab, files)),
    ]),
  );
  const answers = [...candidates.values()].flat();
  const imported = new Set(answers.flatMap(({ helpers }) => helpers));

  function findingFor(lab: Lab): Finding {
    if (chosen[lab.slug]) return chosenFinding(chosen[lab.slug], lab, files);
    const rivals = candidates.get(lab.slug)!;
    if (rivals.length === MOST_CANDIDATES)
      return unsettled(`${MOST_CANDIDATES} files or more could be the answer`);
    const isHelper = ({ path, helpers }: Answer): boolean =>
      rivals.some((other) => other.helpers.includes(path) && !helpers.includes(other.path)) ||
      (imported.has(path) && (labOfFolder(path, course) ?? lab).slug !== lab.slug);
    const mains = rivals.filter((answer) => !isHelper(answer));
    return settle(mains.length > 0 ? mains : rivals, lab);
  }

  const findings = labs.map(findingFor);
  const used = new Set(
    [...answers, ...findings.filter((each) => each.kind === "found")].flatMap(({ path, helpers }) => [
      path,
      ...helpers,
    ]),
  );
  const isEmptyHanded = answers.length === 0 && findings.every(({ kind }) => kind === "missing");
  const couldBeWork = ({ path }: UnpackedFile): boolean =>
    isCode(path) ||
    isOpaque(path) ||
    isEmptyHanded ||
    (!path.endsWith(".ipynb") && candidates.get(labOfFile(path, course)?.slug ?? "")?.length === 0);
  const unmatched = own
    .filter((file) => !used.has(file.path) && couldBeWork(file) && !isShipped(file, course, answers))
    .map(({ path }) => path);

  function withDoubts(finding: Finding, lab: Lab): Finding {
    const isUnanswered = finding.kind === "missing" || (finding.kind === "found" && finding.isStarter);
    if (!isUnanswered || chosen[lab.slug]) return finding;
    const strays = unmatched.filter(
      (path) => (labOfFile(path, course) ?? labOfFolder(path, course) ?? lab).slug === lab.slug,
    );
    if (strays.length > 0)
      return unsettled(`the answer may be in a file that matches no lab: ${listOf(strays)}`);
    if (finding.kind === "found") return finding;
    const skipped = files.find(
      ({ path }) => isInSolutions(path) && isCode(path) && labOfFile(path, course)?.slug === lab.slug,
    );
    return skipped
      ? unsettled(`the only file is ${skipped.path}, and a solutions folder is never graded`)
      : finding;
  }

  return {
    labs: Object.fromEntries(labs.map((lab, at) => [lab.slug, withDoubts(findings[at], lab)])),
    unmatched,
  };
}
