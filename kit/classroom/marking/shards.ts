import { existsSync } from "node:fs";
import { UserError } from "../../services/user-error";
import { decisionsIn } from "../sheets/overrides";
import type { Run } from "./run";
import { Store, storeFile } from "./store";

/** Part `index` of `count`, from 1. */
export interface Shard {
  index: number;
  count: number;
}

export const WHOLE_CLASS: Shard = { index: 1, count: 1 };

export function parseShard(text: string): Shard {
  const [index, count] = (/^(\d{1,4})\/(\d{1,4})$/.exec(text.trim()) ?? []).slice(1).map(Number);
  if (!(index >= 1 && index <= count))
    throw new UserError(`--shard takes a part from 1/n to n/n, such as 2/4, not "${text}".`);
  return { index, count };
}

export const inShard = <T>(all: T[], { index, count }: Shard): T[] =>
  all.filter((_, at) => at % count === index - 1);

const MUST_AGREE: Record<string, (run: Run) => unknown> = {
  "number of shards": ({ shard }) => shard.count,
  seed: ({ seed }) => seed,
  "set of labs or version of their checks": ({ labs }) => labs,
  "version of cachelab": ({ kit, build }) => [kit, build],
  class: ({ students }) => students,
  "set of overrides": ({ overrides }) => decisionsIn(overrides),
};

function withShard<T>(folder: string, use: (shard: Store, run: Run) => T): T {
  if (!existsSync(storeFile(folder)))
    throw new UserError(`${folder} is not the --out folder of a \`cachelab grade\`.`);
  const shard = new Store(folder);
  try {
    const run = shard.get("runs", "finished");
    if (!run) throw new UserError(`The grading in ${folder} did not finish. Run it again.`);
    return use(shard, run);
  } finally {
    shard.close();
  }
}

/** The one run that these folders are the parts of, each part once. */
export function runOfShards(folders: string[]): Run {
  const runs = folders.map((folder) => withShard(folder, (_, run) => run));
  for (const [what, valueOf] of Object.entries(MUST_AGREE)) {
    const odd = runs.findIndex((run) => JSON.stringify(valueOf(run)) !== JSON.stringify(valueOf(runs[0])));
    if (odd >= 0) throw new UserError(`${folders[odd]} was graded with another ${what} than ${folders[0]}.`);
  }
  const { count } = runs[0].shard;
  for (let index = 1; index <= count; index++) {
    const holders = folders.filter((_, at) => runs[at].shard.index === index);
    if (holders.length === 0) throw new UserError(`Shard ${index}/${count} is missing.`);
    if (holders.length > 1)
      throw new UserError(`Shard ${index}/${count} is in both ${holders[0]} and ${holders[1]}.`);
  }
  return { ...runs[0], shard: WHOLE_CLASS };
}

export function copyShard(folder: string, into: Store): void {
  withShard(folder, (shard) => {
    for (const shelf of ["results", "code", "students"] as const) {
      for (const key of shard.keys(shelf)) into.put(shelf, key, shard.get(shelf, key)!);
    }
  });
}
