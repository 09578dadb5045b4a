import { about, lab, must, on, productKey, type LabWorld } from "cachelab/spec";
import * as check from "./checkers";
import { busy, contents, crowds, failures, repairs, samples, slowness, writing } from "./histories";
import type * as Answer from "./starter";

type World = LabWorld<typeof Answer>;

const all = [contents, samples, crowds, writing, repairs, slowness, busy, failures];
// The chance that a fair sample leaves some entry out of all the calls.
const RISK = 1e-10;

/** Makes the entries of products 1 to `entries` wrong, and gives the ids that a new instance lists. */
async function sampleOfWrong(world: World, entries: number, sampleSize: number): Promise<number[]> {
  await world.redis.mset(Array.from({ length: entries }, (_, at) => [productKey(at + 1), "null"]).flat());
  const job = world.instance();
  const call = job.reconcile({ sampleSize, graceMs: 100 });
  await call;
  world.stop(job);
  const { checked, drifted } = check.reportOf(call);
  const [wanted, listed] = [
    Math.min(entries, sampleSize),
    new Set(drifted.filter((id) => id >= 1 && id <= entries)).size,
  ];
  about(call).must(
    checked === wanted && listed === wanted && drifted.length === wanted,
    "All {entries} entries are wrong and sampleSize is {sampleSize}, but the call on {on} gave {checked} for checked, and a list of {length} with {listed} of those entries in it.",
    { entries, sampleSize, checked, listed, length: drifted.length },
  );
  return drifted;
}

async function largeCaches(world: World): Promise<void> {
  const [entries, sampleSize, others] = world.eachOf([
    [13, 20, 1500],
    [1010, 1010, 1],
  ]);
  world.addProducts(entries);
  await world.redis.mset(Array.from({ length: others }, (_, at) => [`product:${at}:reviews`, "3"]).flat());
  await sampleOfWrong(world, entries, sampleSize);
}

async function everyEntryGetsATurn(world: World): Promise<void> {
  const [entries, sampleSize] = world.eachOf([
    [11, 4],
    [23, 2],
    [130, 60],
  ]);
  const unseen = new Set(world.addProducts(entries).map(({ id }) => id));
  const mostCalls = Math.log(RISK / entries) / Math.log(1 - sampleSize / entries);
  const points: [number, number][] = [[0, entries]];
  while (unseen.size > 0 && points.length <= mostCalls) {
    for (const id of await sampleOfWrong(world, entries, sampleSize)) unseen.delete(id);
    points.push([points.length, unseen.size]);
  }
  const labels = {
    title: `Samples of ${sampleSize} from ${entries} entries`,
    x: "calls",
    y: "entries never checked",
  };
  world.plot({ kind: "line", ...labels, series: [{ name: "never checked", points }] });
  must(
    unseen.size === 0,
    "After {calls} calls, some of the {entries} entries had never been checked, such as {key}.",
    { calls: points.length - 1, entries, key: productKey([...unseen][0]) },
  );
}

export default lab<typeof Answer>(__dirname, (rule) => {
  const { listsWhatDrifted, repairsWhatItLists } = check;
  rule(
    "every kind of wrong entry is listed and repaired",
    { id: "listed", readme: [3, 4], points: 3 },
    on([contents, samples], listsWhatDrifted, repairsWhatItLists),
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
  );
  rule("a busy row is not drift", { id: "busy", readme: 3, points: 2 }, on([busy], listsWhatDrifted));
  rule(
    "a repair never leaves an old row",
    { id: "repair", readme: 4, points: 2 },
    on([repairs, writing, busy], check.listsSomething, repairsWhatItLists),
  );
  rule(
    "many wrong entries share one wait",
    { id: "one-wait", readme: 6, points: 1 },
    on([crowds], listsWhatDrifted),
    on([crowds, ...all], check.endsInTime),
  );
  rule(
    "a failing database is not drift",
    { id: "failing", readme: 7, points: 1 },
    on([failures], check.failsWithTheDatabase, listsWhatDrifted),
  );
});
