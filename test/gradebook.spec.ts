import assert from "node:assert/strict";
import { join } from "node:path";
import { canvasAssignment, canvasCsv } from "../kit/classroom/gradebook/canvas";
import { moodleCsv } from "../kit/classroom/gradebook/moodle";
import { checkOverrides, readOverrides } from "../kit/classroom/sheets/overrides";
import { matchRoster, readRoster } from "../kit/classroom/sheets/roster";
import { gradeOf, scaleOf } from "../kit/classroom/gradebook/scale";
import { listLabs } from "../kit/course/labs";
import { folderWith } from "./support/classroom";

const file = (content: string | Buffer) => join(folderWith({ "a.csv": content }), "a.csv");
const standing = (enrolled, grade?: number) => ({
  student: enrolled.id,
  name: enrolled.name,
  status: "ok",
  summary: "lease <7>",
  enrolled,
  grade,
  late: enrolled.late,
});

const WORKSHEET = `Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,Last modified (submission),Last modified (grade),Feedback comments
Participant 11,Zoë A,a@example.org,Submitted for grading - 2 hours late,,20.00,Yes,"Monday, 4 May",-,
Participant 12,B,b@example.org,Submitted for grading,3.00,20.00,Yes,"Monday, 4 May",-,Well done
Participant 13,C,c@example.org,No submission,5.00,20.00,Yes,-,-,
`;
const GRADEBOOK = `Student,ID,SIS User ID,SIS Login ID,Section,Lab 3 (77),Lab 4 (78),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,50.00,10.00,(read only)
"A, Zoë",11,s11,zoe,One,,,
=B,12,s12,bee,Two,41.00,,
`;

describe("a Moodle worksheet", () => {
  const people = (path: string, encoding?: string) => {
    const { enrolled, points } = readRoster(path, encoding);
    return [points, ...enrolled.map(({ id, name, late }) => [id, name, late])];
  };
  const EXPECTED = [20, ["11", "Zoë A", true], ["12", "B", false], ["13", "C", undefined]];

  it("reads the same however a spreadsheet saved it", () => {
    const semicolons = WORKSHEET.replace(/,(?! 4)/g, ";").replaceAll(".00", ",00");
    const tabs = Buffer.from(`\ufeff${WORKSHEET.replace(/,(?! 4)/g, "\t")}`, "utf16le");
    const titled = `\ufeffLab 3,,\r\n\r\n${WORKSHEET.replaceAll("\n", ",,\r\n")},,,\r\n`;
    for (const content of [WORKSHEET, `sep=;\n${semicolons}`, tabs, titled])
      assert.deepEqual(people(file(content)), EXPECTED);
  });

  it("asks for a legacy encoding's name", () => {
    const path = file(Buffer.from(WORKSHEET, "latin1"));
    assert.throws(() => people(path), /--encoding windows-1252/);
    for (const each of [path, file(WORKSHEET)]) assert.deepEqual(people(each, "windows-1252"), EXPECTED);
  });

  it("is filled in and otherwise kept, in any language", () => {
    const [english, ...rows] = WORKSHEET.split("\n");
    const german =
      "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Bewertung kann geändert werden,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar";
    for (const header of [english, german]) {
      const roster = readRoster(file([header, ...rows].join("\n")));
      const filled = moodleCsv(
        roster.enrolled.map((each, at) => standing(each, [17.5, 0][at])),
        roster,
      );
      assert.deepEqual(filled.split("\n"), [
        `\ufeff${header},Late`,
        `${rows[0].replace(",,", ",17.5,")}cachelab: lease &lt;7&gt;,yes`,
        `${rows[1].replace("3.00", "0")},no`,
        `${rows[2]},`,
        "",
      ]);
    }
  });

  it("is refused with the row where it cannot be trusted", () => {
    assert.throws(
      () => people(file(WORKSHEET.replace("Participant 12", "Participant 11"))),
      /row 3: student 11 is also in row 2/,
    );
    assert.throws(
      () => people(file(WORKSHEET.replace("Well done", '"Well done'))),
      /row 3: a quotation mark/,
    );
    assert.throws(
      () => people(file(WORKSHEET.replace("Maximum Grade", "Scale").replaceAll("20.00", "Pass"))),
      /not on a scale/,
    );
  });
});

describe("a Canvas gradebook", () => {
  it("gives the assignment's id and points, and keeps a grade that we have none for", () => {
    const roster = readRoster(file(GRADEBOOK));
    const assignment = canvasAssignment("lab 3", roster);
    const csv = canvasCsv(
      roster.enrolled.map((each, at) => standing(each, [25][at])),
      assignment,
      assignment.points!,
      roster,
    );
    assert.equal(
      csv,
      `Student,ID,Section,Lab 3 (77),Late (not part of the Final Score)\nPoints Possible,,,50,\n"A, Zoë",11,One,25,\n"'=B",12,Two,41.00,\n`,
    );
  });

  it("finds the points however they are written, or says that it cannot", () => {
    const pointsIn = (text: string) => canvasAssignment("77", readRoster(file(text))).points;
    assert.equal(pointsIn(GRADEBOOK.replace(" (77)", "（77）").replace("50.00", "5.0E+01")), 50);
    assert.throws(() => pointsIn(GRADEBOOK.replace("50.00", "#REF!")), /row 3: the points possible/);
  });

  it("matches a folder by login, and never a Moodle id", () => {
    const roster = readRoster(file(GRADEBOOK));
    assert.equal(matchRoster(roster, [{ student: "Zoe", name: "" }]).get("Zoe")?.id, "11");
    assert.throws(() => matchRoster(roster, [{ student: "11", name: "", lms: "moodle" }]), /from moodle/);
    assert.throws(
      () =>
        matchRoster(roster, [
          { student: "11", name: "" },
          { student: "zoe", name: "" },
        ]),
      /both "11" and "zoe"/,
    );
  });
});

describe("weights and overrides", () => {
  const max = { lease: 10, "jittered-ttl": 20 };
  const overrides = (rows: string) =>
    readOverrides([file(`student,lab,file,score,reason\n${rows}`)], listLabs());

  it("weighs and scales", () => {
    assert.equal(gradeOf({ lease: 5 }, max, scaleOf(max, listLabs(), "23=4", 100)), 33.33);
    assert.deepEqual(scaleOf(max, listLabs(), "lease=0.5"), {
      weights: { lease: 0.5, "jittered-ttl": 1 },
      points: 25,
    });
    assert.throws(() => scaleOf(max, listLabs(), "cache-aside=2"), /not among the labs/);
  });

  it("reads a decimal comma, and names the row of each mistake", () => {
    assert.equal(overrides(' ann ,23,,"7,5",seen')[0].score, 7.5);
    const mistakes: [string, RegExp][] = [
      ["ann,lease,,7,", /needs a reason/],
      ["ann,leese,,7,why", /no lab "leese"/],
      ["ann,lease,,seven,why", /not a score/],
      ["ann,lease,,7,5,why", /more cells/],
      ["ann,lease,a.ts,7,why", /either a file or a score/],
      ["ann,lease,,7,why\nann,23,,8,why", /row 3: it contradicts row 2/],
      ["ann,lease,,11,why", /lease has 10 points/],
      ["anne,lease,,7,why", /no student "anne"/],
    ];
    for (const [rows, message] of mistakes)
      assert.throws(() => checkOverrides(overrides(rows), max, new Set(["ann"])), message);
  });
});
