import { existsSync, readFileSync } from "node:fs";
import { build, type BuildFailure } from "esbuild";
import { pinnedFileOf } from "../course/labs";
import { UserError } from "../services/user-error";
import type { CompiledSpec } from "./messages";

export async function compileSpec(path: string): Promise<CompiledSpec> {
  try {
    const { outputFiles } = await build({
      entryPoints: [path],
      bundle: true,
      packages: "external",
      platform: "node",
      write: false,
      logLevel: "silent",
      tsconfigRaw: { compilerOptions: { alwaysStrict: true } },
    });
    const pinnedFile = pinnedFileOf(path);
    const pinned = existsSync(pinnedFile) ? readFileSync(pinnedFile, "utf8") : undefined;
    return { code: outputFiles[0].text, path, pinned };
  } catch (error) {
    throw new UserError(`The spec ${path} is broken: ${(error as BuildFailure).message}`);
  }
}
