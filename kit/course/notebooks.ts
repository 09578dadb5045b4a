import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { basename, join } from "node:path";
import { courseRoot, packageRoot, statePath } from "../services/paths";

const namesIn = (folder: string): string[] =>
  (existsSync(folder) ? readdirSync(folder) : []).filter((name) => /^[^.].*\.ipynb$/.test(name)).sort();

/** The paths of the course's notebooks, in order. */
export function listNotebooks(): string[] {
  const folder = join(courseRoot(), "notebooks");
  return namesIn(folder).map((name) => join(folder, name));
}

/** The file name of the notebook meant by "06-avalanche", "avalanche.ipynb" or a path. */
export function findNotebook(name: string): string | undefined {
  const wanted = basename(name, ".ipynb");
  const folders = [join(courseRoot(), "notebooks"), join(packageRoot, "notebooks"), statePath("originals")];
  const names = folders.flatMap(namesIn);
  const isMeant = (file: string): boolean =>
    [file, file.replace(/^\d+-/, "")].includes(`${wanted}.ipynb`) ||
    (name.endsWith(".ipynb") && file.startsWith(`${wanted}-`));
  return names.find(isMeant) ?? (name.endsWith(".ipynb") ? `${wanted}.ipynb` : undefined);
}

/** Keeps a copy of each notebook as first seen, for a course that came as a download without git. */
export function keepOriginalNotebooks(): void {
  for (const path of listNotebooks()) cpSync(path, statePath("originals", basename(path)), { force: false });
}

/** A notebook as the course shipped it: from the installed package, from git, or as first seen. */
export function originalNotebook(name: string): Buffer | undefined {
  const read = (path: string): Buffer | undefined => (existsSync(path) ? readFileSync(path) : undefined);
  const isInstalled = realpathSync(packageRoot) !== realpathSync(courseRoot());
  const packaged = isInstalled ? read(join(packageRoot, "notebooks", name)) : undefined;
  if (packaged) return packaged;
  // Upstream first, because the learner may have committed their own changes.
  for (const revision of ["@{upstream}", "HEAD"]) {
    const { status, stdout } = spawnSync("git", ["show", `${revision}:./notebooks/${name}`], {
      cwd: courseRoot(),
    });
    if (status === 0) return stdout;
  }
  return read(statePath("originals", name));
}
