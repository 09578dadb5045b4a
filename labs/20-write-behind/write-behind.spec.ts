import { lab, on } from "cachelab/spec";
import { eachViewCountsOnce, oneWritePerProduct, onlyFlushesQuery } from "./counts";
import { rejectsIfItsWriteFails, somethingIsWritten } from "./counts";
import { crashes, crowds, during, failures, losses, mixed, outage, quiet, races } from "./histories";
import { stalledLosses, stalls, viewing } from "./histories";

const all = [quiet, viewing, crowds, during, failures, outage, crashes, stalls, races, mixed, losses];
const exactIn = (...workloads: typeof all): ReturnType<typeof on>[] =>
  workloads.map((each) => on([each], eachViewCountsOnce));

export default lab(__dirname, (rule) => {
  rule(
    "views on several instances all count, and cost no query",
    { id: "views", readme: 1, points: 2 },
    ...exactIn(viewing),
    on([viewing, ...all], onlyFlushesQuery),
  );
  rule("a flush moves every waiting view", { id: "moved", readme: 2, points: 2 }, ...exactIn(quiet, crowds));
  rule(
    "a flush costs at most one write per product",
    { id: "cost", readme: 3, points: 1 },
    on(all, somethingIsWritten, oneWritePerProduct),
  );
  rule(
    "views that arrive during a flush are kept",
    { id: "during", readme: 4, points: 2, showTimeline: true },
    ...exactIn(during),
  );
  rule(
    "a flush rejects if its write fails, and only then",
    { id: "rejects", readme: 5, points: 2 },
    on([failures, ...all], somethingIsWritten, rejectsIfItsWriteFails),
  );
  rule(
    "a failed write or a lost reply loses and repeats nothing",
    { id: "failed-write", readme: 6, points: 2 },
    ...exactIn(failures, outage),
  );
  rule("a crash loses and repeats nothing", { id: "crash", readme: 6, points: 3 }, ...exactIn(crashes));
  rule(
    "flushes that overlap or stall count each view once",
    { id: "overlap", readme: 6, points: 3 },
    ...exactIn(stalls, races, mixed),
  );
  rule(
    "counting goes on after Redis loses its data",
    { id: "loss", readme: 7, points: 1 },
    ...exactIn(losses, stalledLosses),
  );
});
