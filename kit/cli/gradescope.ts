import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { readSubmission } from "../classroom/intake/submission";
import { findLabs, listLabs } from "../course/labs";
import { writeFiles } from "../distribution/file-set";
import { gradescopeResults, pointsOf, type AutograderSettings } from "../distribution/gradescope-results";
import { gradescopeZip } from "../distribution/gradescope-zip";
import { Grader } from "../grading/grader";
import { WorkerPool } from "../grading/worker-pool";
import { courseRoot } from "../services/paths";
import { UserError } from "../services/user-error";
import { print } from "./terminal";

export interface GradescopeFlags {
  labs?: string;
  seed: number;
  afterDueDate?: boolean;
}

// At ten minutes Gradescope stops the autograder, and gives no points for the labs that were done.
const TIME_LIMIT_MS = 9 * 60_000;

export async function gradescope(
  zip: string,
  { labs: names, seed, afterDueDate }: GradescopeFlags,
): Promise<void> {
  if (!/\.zip$/i.test(zip)) throw new UserError(`Give the file a name that ends in .zip, not ${zip}.`);
  if (existsSync(zip)) throw new UserError(`${zip} exists already. Delete it, or choose another name.`);
  const labs = findLabs(names);
  const grader = new Grader(new WorkerPool());
  const points = await Promise.all(labs.map((lab) => pointsOf(grader, lab))).finally(() => grader.close());
  const contents = await gradescopeZip(courseRoot(), listLabs(), {
    labs: labs.map(({ slug }) => slug),
    seed,
    visibility: afterDueDate ? "after_due_date" : "visible",
  });
  writeFiles(dirname(zip), new Map([[basename(zip), contents]]));
  const total = points.reduce((sum, each) => sum + each, 0);
  print([`Upload ${zip} to a programming assignment, and set its autograder points to ${total}.`]);
}

export async function autograde(upload: string, resultsFile: string, settingsFile: string): Promise<void> {
  setTimeout(() => process.exit(0), TIME_LIMIT_MS).unref();
  const settings = JSON.parse(readFileSync(settingsFile, "utf8")) as AutograderSettings;
  const labs = findLabs(settings.labs.join());
  const submission = await readSubmission(upload, labs);
  // One worker, whatever the number of cores that the container sees: it has 768 MB.
  const grader = new Grader(new WorkerPool(1));
  mkdirSync(dirname(resultsFile), { recursive: true });
  try {
    for await (const results of gradescopeResults(grader, labs, submission, settings)) {
      await writeFileAtomic(resultsFile, JSON.stringify(results, null, 2));
    }
  } finally {
    await grader.close();
  }
}
