import { AssertionError } from "node:assert";
import { NotGraded } from "../redis/not-graded";
import { LabError } from "../sandbox/lab-error";
import type { Program } from "../sandbox/program";
import type { Sandbox } from "../sandbox/sandbox";
import { siteFinder } from "../sandbox/sites";
import { say } from "../services/sentence";
import { printable } from "../services/text";
import { Breakdown } from "../sim/breakdown";
import { Diverged, repeat, type Strategy } from "../sim/chooser";
import { describeCoverage, noCoverage } from "../sim/coverage";
import type { Limits, Run, RunSettings } from "../sim/run";
import { search, shrink, type Budget } from "../sim/search";
import { seeded } from "../sim/seeded";
import type { RunResult, Simulator } from "../sim/simulator";
import { buildTimeline } from "../timeline/timeline";
import { LabWorld, type Exhibits } from "./lab-world";
import type { Verdict } from "./result";
import type { Rule } from "./rule";

export interface Court {
  simulator: Simulator;
  sandbox: Sandbox;
  onMove(): void;
}

export interface Trial {
  program: Program;
  seed: number;
  /** For stepping through: the whole timeline, with the state after each step. */
  inDetail?: boolean;
}

type LabRun = RunResult & Exhibits;

const DEFAULTS: Budget & Limits = {
  schedules: 40,
  random: 10,
  moves: 5000,
  movesPerCall: 20_000,
  movesPerRun: 100_000,
};
const MOST_ROWS_IN_DETAIL = 400;
const LONGEST_MESSAGE = 600;

function explain(error: Error): string {
  if (error instanceof LabError) return `The call rejected with ${error.describe()}`;
  if (error instanceof Breakdown) return error.message;
  // Node appends a diff of the two values to a spec's own sentence.
  if (error instanceof AssertionError)
    return error.generatedMessage ? error.message : error.message.split("\n")[0];
  return `The check could not use what the code gave it: ${error.message}`;
}

/** Searches for a schedule that breaks the rule. */
export async function judge(court: Court, rule: Rule, { program, seed, inDetail }: Trial): Promise<Verdict> {
  const options = { ...DEFAULTS, ...rule.options };
  const siteOf = siteFinder(program);
  const coverage = noCoverage();
  court.simulator.redis.forgetReplies();
  court.sandbox.forgetTurns();

  async function run(strategy: Strategy, extra: Partial<RunSettings> = {}): Promise<LabRun> {
    const exhibits: Exhibits = { charts: [], figures: [] };
    const sandboxed = { sandbox: court.sandbox, program, siteOf, wantsSites: extra.detail !== undefined };
    const settings = { seed, scope: rule.name, limits: options, onMove: court.onMove, ...extra };
    const scenario = (each: Run): Promise<void> => rule.scenario(new LabWorld(each, sandboxed, exhibits));
    return { ...(await court.simulator.run(scenario, strategy, settings)), ...exhibits };
  }

  // Finding line numbers is slow, so only the run that is shown is repeated with them.
  async function retrace(original: LabRun): Promise<LabRun> {
    const stopAfterMoves = original.error instanceof Breakdown ? original.error.worthShowing : undefined;
    const detail = inDetail ? "snapshots" : "sites";
    const traced = await run(repeat(original.decisions), {
      detail,
      stopAfterMoves,
    });
    if (traced.error || !original.error) return { ...traced, error: original.error && traced.error };
    const lastSite = traced.events.findLast(({ site }) => site)?.site;
    const error = lastSite
      ? new Breakdown(say("{text} (near {site})", { text: explain(original.error), site: lastSite }))
      : original.error;
    return { ...traced, error };
  }

  async function verdictOn(original: LabRun): Promise<Verdict> {
    const hasTimeline = original.error ? inDetail || original.charts.length === 0 : options.showTimeline;
    const { error, events, charts, figures } = hasTimeline ? await retrace(original) : original;
    return {
      passed: !error,
      message: error ? printable(explain(error).slice(0, LONGEST_MESSAGE)) : describeCoverage(coverage),
      coverage,
      timeline: hasTimeline ? buildTimeline(events, inDetail ? MOST_ROWS_IN_DETAIL : undefined) : undefined,
      charts: charts.length > 0 ? charts : undefined,
      figures: figures.length > 0 ? figures.map(printable) : undefined,
    };
  }

  try {
    let first: LabRun | undefined;
    for await (const result of search(run, options, seeded(seed, rule.name, "search"), coverage)) {
      first ??= result;
      if (result.error instanceof Breakdown && result.error.worthShowing !== undefined)
        return await verdictOn(result);
      if (result.error) return await verdictOn(await shrink(result, run, ({ error }) => error !== undefined));
    }
    return await verdictOn(first!);
  } catch (error) {
    if (!(error instanceof NotGraded || error instanceof Diverged)) throw error;
    return { passed: false, notGraded: true, message: error.message };
  }
}
