// Grades every known answer on many seeds: npm run sweep -- [--seeds 20] [LAB …]
import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { findLab, listLabs } from "../kit/course/labs";
import { Grader } from "../kit/grading/grader";
import { filesOnDisk } from "../kit/sandbox/lab-files";
import { knownAnswers, surpriseIn } from "./solutions";

async function sweep(): Promise<void> {
  const { values, positionals } = parseArgs({
    options: { seeds: { type: "string", default: "20" }, workers: { type: "string" } },
    allowPositionals: true,
  });
  const seeds = Array.from({ length: Number(values.seeds) }, (_, index) => index + 1);
  const grader = new Grader(Number(values.workers ?? availableParallelism()));
  for (const lab of positionals.length > 0 ? positionals.map((name) => findLab(name)) : listLabs()) {
    const start = performance.now();
    const answers = knownAnswers(lab);
    let surprises = 0;
    for (const answer of answers) {
      const results = await Promise.all(
        seeds.map((seed) => grader.check(lab, filesOnDisk(answer.file), { seed })),
      );
      const amiss = results.filter((result) => surpriseIn(result, answer));
      surprises += amiss.length;
      if (amiss.length > 0)
        console.log(
          `${lab.slug} ${answer.name}, seeds ${amiss.map(({ seed }) => seed)}: ${surpriseIn(amiss[0], answer)}`,
        );
    }
    const seconds = ((performance.now() - start) / 1000).toFixed(1);
    console.log(
      `${lab.slug}: ${answers.length} answers × ${seeds.length} seeds, ${surprises} wrong verdicts (${seconds} s)`,
    );
    if (surprises > 0) process.exitCode = 1;
  }
  await grader.close();
}

void sweep();
