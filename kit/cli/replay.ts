import { findLab } from "../course/labs";
import { Grader } from "../grading/grader";
import { parseReplayId } from "../grading/replay-id";
import type { CheckResult } from "../rules/result";
import { filesOnDisk, textOf, type LabFiles } from "../sandbox/lab-files";
import { printable } from "../services/text";
import { UserError } from "../services/user-error";
import { snapshotLines } from "../timeline/snapshot-text";
import { timelineLines } from "../timeline/text";
import type { Timeline } from "../timeline/timeline";
import { isInteractive, keysPressed } from "./keys";
import { paint, print, screen } from "./terminal";

const LINES_AROUND_THE_TIMELINE = 8;

function sourceLine(files: LabFiles, site: string | undefined): string[] {
  const [, file, line] = /^(.*):(\d+)$/.exec(site ?? "") ?? [];
  const bytes = file && files.read(file);
  const code = bytes && textOf(bytes).split(/\r\n?|\n/)[Number(line) - 1];
  return code ? [`${paint.dim(site)}  ${printable(code.trim())}`] : [];
}

function stateAfter({ rows }: Timeline, count: number): string[] {
  const snapshot = rows.slice(0, count).findLast((row) => row.snapshot)?.snapshot;
  return snapshot ? snapshotLines(snapshot) : [];
}

function printWhole(check: CheckResult, timeline: Timeline): void {
  const [heading, ...lines] = timelineLines(timeline, screen());
  let shown: string[] = [];
  const withState = lines.flatMap((line, index) => {
    const state = stateAfter(timeline, index + 1);
    // A TTL that has only ticked down is no news.
    const gist = state.map((each) => each.replace(/\(TTL .*\)$/, ""));
    const hasChanged = gist.join() !== shown.join();
    shown = gist;
    return [line, ...(hasChanged ? state.map((each) => paint.dim(`           ${each}`)) : [])];
  });
  print([`${paint.red("✗")} ${check.name}`, heading, ...withState, paint.bold(check.message)]);
}

async function stepThrough(check: CheckResult, timeline: Timeline, files: LabFiles): Promise<void> {
  const total = timeline.rows.length;
  let count = 1;
  function draw(): void {
    const [heading, ...lines] = timelineLines(timeline, screen());
    const below = [...sourceLine(files, timeline.rows[count - 1].site), ...stateAfter(timeline, count)];
    const room = Math.max(process.stdout.rows - below.length - LINES_AROUND_THE_TIMELINE, 3);
    console.clear();
    print([
      `${paint.red("✗")} ${check.name}`,
      heading,
      ...lines.slice(0, count).slice(-room),
      "",
      ...below,
      "",
    ]);
    if (count === total) print([paint.bold(check.message)]);
    print([paint.dim(`${count} of ${total}   → or Enter: next   ←: back   e: end   q: quit`)]);
  }
  draw();
  for await (const key of keysPressed()) {
    if (key === "return" && count === total) return;
    if (/^(left|up|backspace)$/.test(key)) count = Math.max(count - 1, 1);
    else count = /^(e|end)$/.test(key) ? total : Math.min(count + 1, total);
    draw();
  }
}

export async function replay(name: string, id: string, { file }: { file?: string }): Promise<void> {
  const lab = findLab(name);
  const { rule, seed } = parseReplayId(id);
  const files = filesOnDisk(file ?? lab.file);
  const grader = new Grader();
  const { checks, problem } = await grader
    .check(lab, files, { seed, rule, inDetail: true })
    .finally(() => grader.close());
  const check = checks.find(({ passed }) => !passed) ?? checks[0];
  if (problem) throw new UserError(problem);
  if (!check)
    throw new UserError(`${lab.slug} has no rule with the id "${rule}". Is ${id} from another lab?`);
  if (check.notGraded) throw new UserError(`Not graded. ${check.message}`);
  if (check.passed)
    return print([`${paint.green("✓")} ${check.name}`, `This check passes now (${check.message}).`]);
  if (!check.timeline?.rows.length) return print([`${paint.red("✗")} ${check.name}`, check.message]);
  return isInteractive() ? stepThrough(check, check.timeline, files) : printWhole(check, check.timeline);
}
