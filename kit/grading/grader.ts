import { availableParallelism } from "node:os";
import type { Lab } from "../course/labs";
import type { Trial } from "../rules/judge";
import type { CheckResult, LabResult, Verdict } from "../rules/result";
import { compile, CompileError } from "../sandbox/compile";
import type { LabFiles } from "../sandbox/lab-files";
import { BuildStuck } from "../sandbox/patient-build";
import type { Program } from "../sandbox/program";
import { printable } from "../services/text";
import { UserError } from "../services/user-error";
import { compileSpec } from "./compile-spec";
import type { CompiledSpec, RuleSummary } from "./messages";
import { replayId } from "./replay-id";
import { DEFAULT_SEED } from "./seed";
import { WorkerLost } from "./worker-process";
import { WorkerPool } from "./worker-pool";

/** Each worker costs a start-up and a Redis, which one learner's labs repay only for a few. */
export const WORKERS_FOR_ONE_LEARNER: number = Math.min(availableParallelism(), 4);

export interface CheckOptions {
  seed?: number;
  /** Only the rule at this index, with its whole timeline and the state after each step. */
  replayRule?: number;
}

interface LoadedSpec {
  spec: CompiledSpec;
  rules: RuleSummary[];
}

const pointsOf = (rules: RuleSummary[]): number => rules.reduce((sum, { points }) => sum + points, 0);

/** Grades labs. The command line, mocha, notebooks and class grading all come through here. */
export class Grader {
  private readonly specs = new Map<string, Promise<LoadedSpec>>();
  private readonly pool: WorkerPool;

  /** With no number it starts one worker, and adds more when checks are slow. */
  constructor(workers?: number) {
    this.pool = new WorkerPool(workers ?? 1, workers ?? WORKERS_FOR_ONE_LEARNER);
  }

  async rulesOf(lab: Lab): Promise<RuleSummary[]> {
    return (await this.load(lab)).rules;
  }

  async specOf(lab: Lab): Promise<CompiledSpec> {
    return (await this.load(lab)).spec;
  }

  async maxScoreOf(lab: Lab): Promise<number> {
    return pointsOf(await this.rulesOf(lab));
  }

  async check(
    lab: Lab,
    files: LabFiles,
    { seed = DEFAULT_SEED, replayRule }: CheckOptions = {},
  ): Promise<LabResult> {
    const [{ spec, rules }, program] = await Promise.all([this.load(lab), compileOrExplain(files)]);
    if (typeof program === "string") return this.failAll(lab, program, seed);
    if (program instanceof BuildStuck) {
      const { message } = program;
      const checks = rules.map((rule): CheckResult => ({ ...rule, passed: false, notGraded: true, message }));
      return { lab: lab.slug, seed, score: 0, maxScore: pointsOf(checks), checks };
    }
    const inDetail = replayRule !== undefined;
    const wanted = [...rules.entries()].filter(([index]) => index === (replayRule ?? index));
    const checks = await Promise.all(
      wanted.map(async ([index, rule]): Promise<CheckResult> => {
        const verdict = await this.judge(spec, index, { program, seed, inDetail });
        const canReplay = !verdict.passed && verdict.coverage !== undefined;
        return { ...rule, ...verdict, replay: canReplay ? replayId(index, seed) : undefined };
      }),
    );
    const score = pointsOf(checks.filter(({ passed }) => passed));
    return { lab: lab.slug, seed, score, maxScore: pointsOf(checks), checks };
  }

  /** The result for code that cannot be run at all. */
  async failAll(lab: Lab, problem: string, seed: number): Promise<LabResult> {
    const checks = (await this.rulesOf(lab)).map((rule) => ({ ...rule, passed: false, message: problem }));
    return { lab: lab.slug, seed, score: 0, maxScore: pointsOf(checks), problem, checks };
  }

  close(): Promise<void> {
    return this.pool.close();
  }

  private load(lab: Lab): Promise<LoadedSpec> {
    const loading = this.specs.get(lab.spec) ?? this.listRules(lab);
    this.specs.set(lab.spec, loading);
    loading.catch(() => this.specs.delete(lab.spec));
    return loading;
  }

  private async listRules(lab: Lab): Promise<LoadedSpec> {
    const spec = await compileSpec(lab.spec);
    try {
      return { spec, rules: await this.pool.perform({ type: "list", spec }) };
    } catch (error) {
      if (!(error instanceof WorkerLost)) throw error;
      const cause = /^\w*Error.*/m.exec(error.lastWords)?.[0] ?? error.lastWords;
      throw new UserError(
        `The grader did not start. Run \`npm rebuild\`, then \`npx cachelab doctor\`.\n${cause}`,
      );
    }
  }

  private async judge(spec: CompiledSpec, rule: number, trial: Trial): Promise<Verdict> {
    try {
      return await this.pool.perform({ type: "judge", spec, rule, trial });
    } catch (error) {
      if (!(error instanceof WorkerLost)) throw error;
      return { passed: false, message: error.message, notGraded: error.alarm.isMachinesFault };
    }
  }
}

function compileOrExplain(files: LabFiles): Promise<Program | string | BuildStuck> {
  return compile(files).catch((error: unknown) => {
    if (error instanceof CompileError) return printable(error.message);
    if (error instanceof BuildStuck) return error;
    throw error;
  });
}
