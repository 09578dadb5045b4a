import { lab, on } from "cachelab/spec";
import * as check from "./checkers";
import { busy, contents, failures, samples, slowness, writing } from "./histories";
import {
  everyEntryGetsATurn,
  largeCaches,
  manyRepairs,
  manyWritesUnderWay,
  oneQueryOfManyFails,
} from "./large-caches";
import type * as Answer from "./starter";

const all = [contents, samples, writing, slowness, busy, failures];

export default lab<typeof Answer>(__dirname, (rule) => {
  const { listsWhatDrifted, repairsWhatItLists } = check;
  rule(
    "every kind of wrong entry is listed and repaired",
    { id: "listed", readme: [3, 4], points: 3 },
    on([contents, samples], listsWhatDrifted, repairsWhatItLists),
    manyRepairs,
  );
  rule(
    "right entries and other keys are left alone",
    { id: "left-alone", readme: 5, points: 2 },
    on([contents], check.listsSomething),
    on(all, check.leavesTheRestAlone),
  );
  rule(
    "each call checks sampleSize entries, among any other keys",
    { id: "sample", readme: 1, points: 2 },
    on([samples, ...all], check.checksASample),
    largeCaches,
  );
  rule("every entry gets its turn", { id: "turns", readme: 2, points: 2 }, everyEntryGetsATurn);
  rule(
    "a write under way is not drift",
    { id: "under-way", readme: 3, points: 3, showTimeline: true },
    on([writing], listsWhatDrifted),
    on([slowness], listsWhatDrifted),
    manyWritesUnderWay,
  );
  rule("a busy row is not drift", { id: "busy", readme: 3, points: 2 }, on([busy], listsWhatDrifted));
  rule(
    "a repair never leaves an old row",
    { id: "repair", readme: 4, points: 2 },
    on([writing, busy], check.listsSomething, repairsWhatItLists),
  );
  rule(
    "many wrong entries share one wait",
    { id: "one-wait", readme: 6, points: 1 },
    on([contents], check.listsSomething),
    on(all, check.endsInTime),
  );
  rule(
    "a failing database is not drift",
    { id: "failing", readme: 7, points: 1 },
    on([failures], check.failsWithTheDatabase, listsWhatDrifted),
    oneQueryOfManyFails,
  );
});
