import { stop, type BuildFailure } from "esbuild";
import { inEnglish, say, type Sentence } from "../services/sentence";
import { UserError } from "../services/user-error";

const TOO_LONG = say("The code took too long to compile: look for very deep nesting.");

/** esbuild did not finish. Only the clock says so, so this is never a failed check. */
export class BuildStuck extends UserError {
  readonly reason: Sentence[] = [TOO_LONG];

  constructor() {
    super(inEnglish([TOO_LONG]));
  }
}

const PATIENCE_MS = 15_000;
const RESTARTED = Symbol("restarted");
const underWay = new Set<() => void>();

/** esbuild is one process for all builds, so those that were under way start again in the next. */
function restart(): void {
  void stop();
  for (const startAgain of underWay) startAgain();
}

/**
 * esbuild's parser takes exponential time on a few hundred bytes of nested arrow functions, and cannot be
 * interrupted. One such file, or the death of esbuild's process, must not stop everyone's grading.
 */
export async function patientBuild<T>(build: () => Promise<T>, patienceMs: number = PATIENCE_MS): Promise<T> {
  for (let hasCrashed = false; ;) {
    let startAgain!: () => void;
    let timer: NodeJS.Timeout | undefined;
    const interruption = new Promise<typeof RESTARTED>((resolve, reject) => {
      startAgain = () => resolve(RESTARTED);
      timer = setTimeout(() => reject(new BuildStuck()), patienceMs);
    });
    underWay.add(startAgain);
    try {
      const outcome = await Promise.race([interruption, build()]);
      if (outcome !== RESTARTED) return outcome;
    } catch (error) {
      if ((error as BuildFailure).errors) throw error;
      restart();
      if (error instanceof BuildStuck || hasCrashed) throw error;
      hasCrashed = true;
    } finally {
      clearTimeout(timer);
      underWay.delete(startAgain);
    }
  }
}
