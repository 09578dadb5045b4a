import {
  appendFileSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
} from "node:fs";
import { join } from "node:path";
import { digestOf } from "../digest";
import type { Store } from "../marking/store";

const isEditable = (name: string): boolean => name.endsWith(".csv");
const digestOfFile = (path: string): string => digestOf(readFileSync(path, "latin1"));

/** Output files grow out of sight, and each takes its place in one step, so none is ever seen half written. */
export class Staging {
  private readonly names = new Set<string>();

  constructor(private readonly store: Store) {
    mkdirSync(join(store.scratch, "feedback"));
  }

  /** Where the output with this name is until it is published. */
  pathOf(name: string): string {
    this.names.add(name);
    return join(this.store.scratch, name);
  }

  append(name: string, text: string): void {
    appendFileSync(this.pathOf(name), text);
  }

  /** Also removes what only an earlier run wrote. Returns the copies kept of files that a person had changed. */
  publish(): string[] {
    const { store } = this;
    const all = [...new Set([...store.keys("written"), ...this.names])];
    const copies = all.filter((name) => this.wasEdited(name)).map((name) => this.keepCopy(name));
    for (const name of all.filter((each) => !this.names.has(each))) {
      rmSync(join(store.out, name), { force: true });
      store.remove("written", name);
    }
    if ([...this.names].some((name) => name.startsWith("feedback/")))
      mkdirSync(join(store.out, "feedback"), { recursive: true });
    for (const name of this.names) {
      store.put("written", name, isEditable(name) ? digestOfFile(this.pathOf(name)) : "");
      renameSync(this.pathOf(name), join(store.out, name));
    }
    return copies;
  }

  private wasEdited(name: string): boolean {
    const path = join(this.store.out, name);
    return isEditable(name) && existsSync(path) && digestOfFile(path) !== this.store.get("written", name);
  }

  private keepCopy(name: string): string {
    const path = join(this.store.out, name);
    const copy = path.replace(/csv$/, `edited-${digestOfFile(path).slice(0, 6)}.csv`);
    copyFileSync(path, copy);
    return copy;
  }
}
