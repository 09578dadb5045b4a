import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { openClass } from "../kit/classroom/class/open-class";
import { filesOf } from "../kit/classroom/class/students";
import { readSubmission } from "../kit/classroom/intake/submission";
import { findLabs, listLabs } from "../kit/course/labs";
import { ACCIDENTS } from "../scripts/class/accidents";
import { zipOf } from "../scripts/class/make-class";
import { asBytes, cachelab, courseFile, folderWith } from "./support/classroom";

const labs = findLabs("mutex-rebuild,lease");
const CODE = "export const mine = 1;\n";
const OTHER = "export const mine = 2;\n";
const STARTER = courseFile("labs/23-lease/starter.ts");

const zip = (files) => zipOf(asBytes(files));
const read = (files, options = {}) => readSubmission(folderWith(files), labs, options);
const lease = async (files, options = {}): Promise<any> => (await read(files, options)).labs.lease;

describe("finding a student's answers", () => {
  for (const accident of ACCIDENTS) {
    it(`${accident.isUnsettled ? "leaves open" : "sees through"} ${accident.name}`, async () => {
      const submission = await read({ "work.zip": await zipOf(accident.files("mutex-rebuild", CODE)) });
      const finding: any = submission.labs["mutex-rebuild"];
      if (accident.isUnsettled) return assert.match(finding.reason, /work\.zip\/.*\.ts/);
      assert.ok([...finding.sources.values()].at(-1).endsWith(CODE));
      assert.deepEqual([submission.labs.lease, submission.unmatched], [{ kind: "missing" }, []]);
    });
  }

  it("tells every lab of the course from the others, and from the files that come with it", async () => {
    const course = listLabs();
    const files = course.flatMap(({ folder, slug }) =>
      readdirSync(folder)
        .filter((name) => [`${slug}.ts`, "starter.ts"].includes(name) || /\.spec\.ts$|\.md$/.test(name))
        .map((name) => [
          `labs/${basename(folder)}/${name}`,
          name === `${slug}.ts` ? CODE : readFileSync(join(folder, name)),
        ]),
    );
    const { labs, unmatched } = await readSubmission(folderWith(Object.fromEntries(files)), course);
    assert.deepEqual(
      Object.values(labs).map((finding: any) => basename(finding.path)),
      course.map(({ slug }) => `${slug}.ts`),
    );
    assert.deepEqual(unmatched, []);
  });

  it("does not take a student's file for the course's by its name alone", async () => {
    assert.match((await lease({ "histories.ts": CODE })).reason, /histories\.ts/);
    for (const files of [
      { "histories.ts": courseFile("labs/23-lease/histories.ts") },
      { "23-lease/histories.ts": CODE },
    ])
      assert.deepEqual((await read({ ...files, "lease.ts": CODE })).unmatched, []);
  });

  it("knows a file that an earlier release of the course had", async () => {
    assert.deepEqual((await read({ "23-lease/shelf.ts": OTHER, "23-lease/lease.ts": CODE })).unmatched, []);
  });

  it("takes an edited file over the starter, and the starter over nothing", async () => {
    assert.equal(
      (await lease({ "labs/23-lease/lease.ts": STARTER, "lease-final.ts": CODE })).path,
      "lease-final.ts",
    );
    assert.equal((await lease({ "lease.ts": STARTER })).isStarter, true);
  });

  it("doubts a starter beside other work in its folder, and no other lab", async () => {
    for (const name of ["mine.ts", "starter.ts"]) {
      const { labs } = await read({ "labs/23-lease/lease.ts": STARTER, [`labs/23-lease/${name}`]: CODE });
      assert.match((labs.lease as any).reason, new RegExp(name));
      assert.equal(labs["mutex-rebuild"].kind, "missing");
    }
  });

  it("never takes solutions/, and says so when that is all there is", async () => {
    assert.match(
      (await lease({ "solutions/23-lease/lease.ts": CODE })).reason,
      /solutions folder is never graded/,
    );
  });

  it("names what it cannot open, but does not mind a report or another lab beside an answer", async () => {
    for (const name of ["work.rar", "lease.pdf", "text.html"])
      assert.match((await lease({ [name]: "?", "mutex-rebuild.ts": CODE })).reason, new RegExp(name));
    const { labs, unmatched } = await read({
      "report.pdf": "?",
      "cache-aside.ts": CODE,
      "mutex-rebuild.ts": CODE,
    });
    assert.deepEqual([labs.lease.kind, unmatched], ["missing", []]);
  });

  it("finds an import that the LMS renamed, unless two files fit", async () => {
    const files = { "lease-1.ts": 'import type { A } from "./Lock";', "lock-1.ts": CODE };
    assert.equal((await lease(files)).sources.get("Lock.ts"), CODE);
    assert.match((await lease({ ...files, "lock-2.ts": OTHER })).reason, /lock-1\.ts or lock-2\.ts/);
  });

  it("lets an override choose a file or disregard one", async () => {
    const files = { "a/lease.ts": CODE, "b/lease.ts": OTHER };
    assert.equal((await lease(files, { chosen: { lease: "b\\lease.ts" } })).path, "b/lease.ts");
    assert.equal((await lease(files, { disregarded: ["b/lease.ts"] })).path, "a/lease.ts");
    assert.match((await lease(files, { chosen: { lease: "lease.ts" } })).reason, /different files/);
    assert.match((await lease(files, { chosen: { lease: "c.ts" } })).reason, /was not handed in/);
  });

  it("follows no link", async () => {
    const [other, folder] = [folderWith({ "lease.ts": CODE }), folderWith()];
    symlinkSync(join(other, "lease.ts"), join(folder, "lease.ts"));
    assert.match(((await readSubmission(folder, labs)).labs.lease as any).reason, /is a link/);
  });

  it("reads a zip whose paths climb out of it, and a large zip inside a zip, leaving nothing behind", async () => {
    const climbing = (await zip({ "up/up/lease.ts": CODE }))
      .toString("latin1")
      .replaceAll("up/up/", "../../");
    assert.equal((await lease({ "a.zip": Buffer.from(climbing, "latin1") })).path, "a.zip/lease.ts");
    const scratch = folderWith();
    const inner = await zip({ "lease.ts": CODE, "node_modules/big": randomBytes(9 * 2 ** 20) });
    assert.equal(
      (await lease({ "a.zip": await zip({ "b.zip": inner }) }, { scratch })).path,
      "a.zip/b.zip/lease.ts",
    );
    assert.deepEqual(readdirSync(scratch), []);
  });

  it("refuses work that is damaged or past a limit, with the cause", async () => {
    const whole = await zip({ "lease.ts": CODE });
    const wrongSum = Buffer.from(whole);
    wrongSum[whole.indexOf("PK\x01\x02") + 16] ^= 1;
    let deep = whole;
    for (let depth = 0; depth < 4; depth++) deep = await zip({ "z.zip": deep });
    const manyLarge = Object.fromEntries(
      Array.from({ length: 140 }, (_, at) => [`${at}.ts`, " ".repeat(250_000)]),
    );
    const cases: [object, RegExp][] = [
      [{ "a.zip": whole.subarray(0, 60) }, /a\.zip cannot be read/],
      [{ "a.zip": wrongSum }, /checksum/],
      [{ "a.zip": deep }, /nested more than 4 deep/],
      [{ [`${"d/".repeat(41)}lease.ts`]: CODE }, /nested more than 40 deep/],
      [{ "lease.ts": " ".repeat(300_000) }, /over 256 KB/],
      [manyLarge, /more than 32 MB of code/],
    ];
    for (const [files, cause] of cases) assert.match((await lease(files)).reason, cause);
    const endless = Array.from({ length: 10_001 }, (_, at) => ({
      path: `${at}.md`,
      size: 0,
      open: assert.fail,
    }));
    assert.match(((await readSubmission(endless, labs)).labs.lease as any).reason, /more than 10000 files/);
  });
});

describe("listing a class", () => {
  async function listed(files, isZipped = true) {
    const input = isZipped ? join(folderWith({ "in.zip": await zip(files) }), "in.zip") : folderWith(files);
    const { students, ownerless, close } = await openClass(input, listLabs(), join(input, "out"));
    close();
    const paths = (student) => Array.from(filesOf(student), ({ path }) => path).join(" ");
    return [
      ...students.map((each) => `${each.student}|${each.name}|${each.late ?? ""}|${paths(each)}`),
      ...ownerless,
    ];
  }
  const named = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, CODE]));

  it("reads Canvas's names", async () => {
    const files = named(
      "de_la_cruzana_LATE_7_90_23_1_lease.ts",
      "张三_12_text.html",
      "LATE_anon_a1B2c_91_lease.ts",
      "notes.txt",
    );
    const expected = [
      "7|de_la_cruzana|true|23_1_lease.ts",
      "12|张三|false|text.html",
      "a1B2c||true|lease.ts",
      "notes.txt",
    ];
    assert.deepEqual(await listed(files), expected);
    assert.deepEqual(await listed(files, false), expected);
  });

  it("reads Moodle's names, old, new and flat, also inside a folder", async () => {
    const paths = [
      "A B_1_assignsubmission_file_/x/lease.ts",
      "C_D_2_assignsubmission_file/lease.ts",
      "E_3_assignsubmission_file_lease.ts",
    ];
    assert.deepEqual(await listed(named(...paths.map((path) => `CS1/${path}`))), [
      "1|A B||x/lease.ts",
      "2|C_D||lease.ts",
      "3|E||lease.ts",
    ]);
  });

  it("tells a class from its wrapper, from one student and from its own output", async () => {
    assert.deepEqual(await listed(named("all/a/lease.ts", "all/b_1_2_c.zip")), [
      "a|a||lease.ts",
      "b_1_2_c|b_1_2_c||b_1_2_c.zip",
    ]);
    assert.deepEqual(await listed(named("labs/23-lease/lease.ts", "kit/a.ts")), [
      "in|in||labs/23-lease/lease.ts kit/a.ts",
    ]);
    assert.deepEqual(await listed(named("ann/labs/23-lease/lease.ts", "out/grades.csv"), false), [
      "ann|ann||labs/23-lease/lease.ts",
    ]);
    await assert.rejects(listed(named("grades.csv")), /holds no submissions/);
  });
});

describe("cachelab pack", () => {
  it("packs a lab with what it imports, names what it leaves, and replaces only a pack", async () => {
    const course = folderWith({
      "package.json": "{}",
      "labs/23-lease/lease.spec.ts": 'import "./shelf";',
      "labs/23-lease/shelf.ts": "console.log(1);",
      "labs/23-lease/starter.ts": STARTER,
      "labs/23-lease/lease.ts": 'import "./lib/lock"; syntax error (',
      "labs/23-lease/lib/lock.ts": CODE,
      "labs/23-lease/old.ts": OTHER,
      "mine.zip": "precious",
    });
    await cachelab(course, "pack");
    const { code, output } = await cachelab(course, "pack");
    assert.equal(code, 0);
    assert.deepEqual(output.match(/Left out.*/g), [
      "Left out, since no lab file imports it: labs/23-lease/old.ts",
    ]);
    const { labs: found, unmatched } = await readSubmission(join(course, "submission.zip"), labs);
    assert.deepEqual(
      [[...(found.lease as any).sources.keys()], unmatched],
      [["lease.ts", "lib/lock.ts"], []],
    );
    assert.equal((await cachelab(course, "pack", "--out", "mine.zip")).code, 2);
    assert.equal(readFileSync(join(course, "mine.zip"), "utf8"), "precious");
  });
});
