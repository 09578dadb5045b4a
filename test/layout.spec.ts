import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";

/** The folders that CONTRIBUTING.md names between these two pieces of text, in order. */
function foldersListed(from: string, to: string, root: string) {
  const text = readFileSync("CONTRIBUTING.md", "utf8").split(from)[1].split(to)[0];
  return Array.from(text.matchAll(/`([a-z]+)`/g), ([, name]) => name).filter((name) =>
    readdirSync(root).includes(name),
  );
}

function backwardImports(root: string, order: string[]) {
  const files = readdirSync(root, { recursive: true, encoding: "utf8" }).filter((file) =>
    /\/.*\.ts$/.test(file),
  );
  return files.flatMap((file) => {
    const imports = readFileSync(join(root, file), "utf8").matchAll(/(?:from |import\()"(\.[^"]+)"/g);
    const rankOf = (path: string) => order.indexOf(path.split("/")[0]);
    assert.ok(rankOf(file) >= 0, `CONTRIBUTING.md does not list the folder of ${file}`);
    return Array.from(imports, ([, path]) => relative(root, join(root, dirname(file), path)))
      .filter((target) => rankOf(target) > rankOf(file))
      .map((target) => `${file} imports ${target}`);
  });
}

describe("imports run the way that CONTRIBUTING.md says", () => {
  it("between the folders of the kit", () => {
    assert.deepEqual(backwardImports("kit", foldersListed("## The layout", "Within a row", "kit")), []);
  });

  it("between those of the classroom", () => {
    const order = foldersListed("Within a row", "## ", "kit/classroom");
    assert.deepEqual(backwardImports("kit/classroom", order), []);
  });
});
