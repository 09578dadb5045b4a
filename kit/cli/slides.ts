import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { setUpCourse } from "../course/set-up";
import { UserError } from "../services/user-error";
import { earlierRunOf, runInCleanCourse } from "../slides/clean-course";
import { findBrowser } from "../slides/find-browser";
import { indexPage, pdfFor } from "../slides/index-page";
import { pageFor, relink } from "../slides/links";
import { assertFree, writeBuild } from "../slides/output-folder";
import { listPages, type Execute } from "../slides/pages";
import { printPdf } from "../slides/pdf";
import { sourcePath } from "../slides/sources";

export interface SlidesOptions {
  out: string;
  pdf?: boolean;
  run: boolean;
}

function requireBrowser(): string {
  const browser = findBrowser();
  if (browser) return browser;
  throw new UserError(
    process.env.CHROME_PATH
      ? `CHROME_PATH is ${process.env.CHROME_PATH}, which is not a program.`
      : "--pdf needs Chromium or Chrome, and none was found. Install one, or put its path in CHROME_PATH.",
  );
}

export async function slides({ out, pdf, run }: SlidesOptions): Promise<void> {
  if (!out.trim()) throw new UserError("--out needs the name of a folder.");
  if (!existsSync(sourcePath("slides/decks"))) {
    throw new UserError(
      "This copy of the course is a handout, which has no slides. Ask your instructor for them.",
    );
  }
  const browser = pdf ? requireBrowser() : undefined;
  const failures: string[] = [];
  let notebooksSeen = 0;

  const execute: Execute = async (name, text) => {
    notebooksSeen++;
    const earlier = earlierRunOf(name, text);
    if (earlier || !run) return earlier;
    const total = pages.filter(({ kind }) => kind === "notebook").length;
    console.error(`Running notebook ${notebooksSeen} of ${total}, ${name} …`);
    return runInCleanCourse(name, text).catch((error: Error) => void failures.push(error.message));
  };
  const pages = listPages(execute);
  const built = new Set(["index.html", ...pages.map(({ source }) => pageFor(source))]);
  const printed = pages.filter(({ kind }) => browser && kind === "deck").map(({ source }) => source);
  assertFree(out, [...built, ...printed.map(pdfFor)]);
  if (run) setUpCourse();

  console.error(
    `Running the experiments for the slides${run ? ", then the notebooks (--no-run skips those)" : ""} …`,
  );
  const files = new Map<string, string | Buffer>([["index.html", indexPage(pages, Boolean(browser))]]);
  for (const { source, render } of pages) {
    const html = await render((body) => relink(body, source, built));
    files.set(pageFor(source), html);
    if (browser && printed.includes(source)) {
      console.error(`Printing ${pdfFor(source)} …`);
      files.set(pdfFor(source), await printPdf(browser, html));
    }
  }
  writeBuild(out, files);

  console.log(`Wrote ${files.size} files. Open ${join(resolve(out), "index.html")}`);
  if (failures.length === 0) return;
  console.error(["These notebooks failed, and are shown without results:", ...failures].join("\n\n"));
  process.exitCode = 1;
}
