import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, posix } from "node:path";
import { listLabs } from "../course/labs";
import { listNotebooks, originalNotebook } from "../course/notebooks";
import { sourceOf, type Notebook } from "../jupyter/notebook";
import { deckPage } from "./deck";
import { demoPage, DEMOS, type DemoName } from "./demos";
import { labFacts, minutesIn } from "./lab-facts";
import { pageFor } from "./links";
import { highlight, markdownHtml, titleOf } from "./markdown";
import { notebookHtml } from "./notebook-html";
import { fillPlaceholders } from "./placeholders";
import { readingPage } from "./reading-page";
import { readSource, readText, sourcePath } from "./sources";

export interface Page {
  kind: "guide" | "deck" | "demo" | "notebook" | "lab" | "doc";
  /** Its path in the course, which its links are relative to. */
  source: string;
  title: string;
  minutes?: number;
  render(relink: (html: string) => string): Promise<string>;
}

/** Gives a notebook with its outputs, or undefined to show it without. */
export type Execute = (name: string, text: string) => Promise<Notebook | undefined>;

const NOT_RUN = '<p class="notice">This notebook was not run for this build, so it shows no results.</p>';

function markdownIn(folder: string): string[] {
  const names = existsSync(sourcePath(folder)) ? readdirSync(sourcePath(folder)) : [];
  return names
    .filter((name) => /^[^.].*\.md$/.test(name))
    .sort()
    .map((name) => `${folder}/${name}`);
}

function textPage(facts: Omit<Page, "render">, body: () => Promise<string>): Page {
  const home = posix.relative(posix.dirname(pageFor(facts.source)), "index.html");
  return { ...facts, render: async (relink) => readingPage(facts.title, relink(await body()), home) };
}

function markdownPage(kind: "guide" | "doc", source: string): Page {
  const text = readSource(source);
  return textPage({ kind, source, title: titleOf(text) }, async () =>
    markdownHtml(kind === "guide" ? await fillPlaceholders(text, source) : text),
  );
}

function deck(source: string): Page {
  const text = readSource(source);
  const render: Page["render"] = async (relink) => deckPage(await fillPlaceholders(text, source), relink);
  return { kind: "deck", source, title: titleOf(text), render };
}

function notebook(path: string, execute: Execute): Page {
  const name = basename(path);
  // As the course shipped it: the working copy may hold a learner's answers.
  const text = String(originalNotebook(name) ?? readFileSync(path));
  const saved = JSON.parse(text) as Notebook;
  // Outputs saved from Jupyter may be out of date, or show somebody's answers.
  const unrun = { ...saved, cells: saved.cells.map((cell) => ({ ...cell, outputs: [] })) };
  const opening = unrun.cells.slice(0, 1).map(sourceOf).join("");
  const facts = { source: `notebooks/${name}`, title: titleOf(opening), minutes: minutesIn(opening) };
  return textPage({ kind: "notebook", ...facts }, async () => {
    const executed = await execute(name, text);
    return executed ? notebookHtml(executed) : NOT_RUN + notebookHtml(unrun);
  });
}

/** Every page but the index, the slow ones last. */
export function listPages(execute: Execute): Page[] {
  const demos = Object.entries(DEMOS).map(([name, { title }]): Page => ({
    kind: "demo",
    source: `slides/demos/${name}.html`,
    title,
    render: () => demoPage(name as DemoName),
  }));
  const labs = listLabs().map((lab) =>
    textPage({ kind: "lab", ...labFacts(lab) }, async () => {
      const starter = highlight(readText(lab.starter), "typescript");
      return `${markdownHtml(readText(lab.readme))}<h2>The starter</h2><pre><code>${starter}</code></pre>`;
    }),
  );
  const shipped = listNotebooks().filter((path) => /^\d\d-(?!.*-Copy\d+\.)/.test(basename(path)));
  return [
    markdownPage("guide", "slides/guide.md"),
    ...markdownIn("slides/decks").map(deck),
    ...demos,
    ...labs,
    ...markdownIn("docs").map((source) => markdownPage("doc", source)),
    ...shipped.map((path) => notebook(path, execute)),
  ];
}
