import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Lab } from "../../course/labs";
import type { Grader } from "../../grading/grader";
import { packageRoot } from "../../services/paths";
import type { Identity } from "../class/students";
import { digestOf } from "../digest";
import type { Override } from "../sheets/overrides";
import type { Shard } from "./shards";

export interface SetLab {
  slug: string;
  maxScore: number;
  /** A digest of the lab's checks. */
  checks: string;
}

/** Everything that a class's scores depend on, apart from the submissions. */
export interface Run {
  kit: string;
  /** A digest of the grader's code, which can change while the version does not. */
  build: string;
  seed: number;
  labs: SetLab[];
  /** A digest of who is in the class. */
  students: string;
  ownerless: string[];
  overrides: Override[];
  shard: Shard;
}

export type Outcome =
  | { state: "graded"; file: string; isStarter: boolean; result: string; code: string }
  | { state: "not handed in" }
  | { state: "could not be graded"; reason: string };

/** What was found for one student. `result` and `code` are keys into the store. */
export interface StudentRecord extends Identity {
  labs: Record<string, Outcome>;
  unmatched: string[];
}

/** esbuild's comments hold paths, which depend on the folder that it was run from. */
const digestOfBundle = (code: string): string => digestOf(code.replace(/^\s*\/\/ .*$/gm, ""));

export const buildDigest = (): string =>
  digestOf(
    ["cli", "worker", "guest"].map((name) =>
      digestOfBundle(readFileSync(join(packageRoot, "dist", `${name}.js`), "utf8")),
    ),
  );

export async function setLab(lab: Lab, grader: Grader): Promise<SetLab> {
  const [maxScore, { code, pinned = "" }] = await Promise.all([grader.maxScoreOf(lab), grader.specOf(lab)]);
  return { slug: lab.slug, maxScore, checks: digestOfBundle(code + pinned) };
}

export const maxScoresOf = ({ labs }: Run): Record<string, number> =>
  Object.fromEntries(labs.map(({ slug, maxScore }) => [slug, maxScore]));
