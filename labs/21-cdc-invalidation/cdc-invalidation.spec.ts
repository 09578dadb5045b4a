import { about, authoredChanges, contracts, lab, must, on, productKey, touch } from "cachelab/spec";
import { IN_FLIGHT_MS } from "cachelab/spec";
import type { AuthoredChange, Call, Period, ProductChange, Query } from "cachelab/spec";
import type { Feed, Turn } from "./feed";
import { backlogs, bursts, changing, consumers, crashes, during, failures, outages } from "./histories";
import { flood, namesakes, sharing } from "./histories";

const watched = [changing, bursts, crashes, failures];
const all = [...watched, consumers, namesakes, sharing, during, outages, backlogs];

const spanOf = ({ startedAt, endedAt }: Call): Period => ({ startedAt, endedAt: endedAt + IN_FLIGHT_MS });
const readsOf = (feed: Feed, { call }: Turn): Query[] =>
  feed.world.db.log.filter(
    ({ name, instance, began, sentAt }) =>
      name === "readChanges" &&
      instance === call.instance &&
      began > call.began &&
      sentAt <= spanOf(call).endedAt,
  );
const editsOf = ({ keys, world, ids }: Feed): AuthoredChange[] =>
  authoredChanges(keys!, world.events, ids.map(productKey)).filter(({ instance }) => instance);
const editsBy = (edits: AuthoredChange[], { call }: Turn): AuthoredChange[] =>
  edits.filter(
    ({ instance, moment, at }) =>
      instance === call.instance && moment > call.began && at <= spanOf(call).endedAt,
  );

/** Whether what its instance did meanwhile can only be its doing. */
const isSolo = (feed: Feed, { call }: Turn): boolean =>
  !feed.calls.some(
    (other) => other !== call && other.instance === call.instance && touch(spanOf(other), spanOf(call)),
  );

function changesRead(feed: Feed, turn: Turn): Feed["log"] {
  const changes = readsOf(feed, turn).flatMap(({ result }) => (result as ProductChange[]) ?? []);
  const offsets = new Set(changes.map(({ offset }) => offset));
  return feed.log.filter(({ offset }) => offsets.has(offset));
}

function leavesNoWrongEntry(feed: Feed): void {
  for (const { call, left } of feed.turns) {
    about(call).must(
      call.state !== "rejected" || !contracts.isUntroubled(feed, call),
      "The call on {on} at {at} ms rejected, though nothing had failed or stalled: {error}",
      { error: call.error },
    );
    about(call).must(
      call.state !== "resolved" || left.length === 0,
      "When the call on {on} at {at} ms resolved, {key} held {held}, and the database had {row} since before the call.",
      left[0],
    );
  }
}

function deletesSomething(feed: Feed): void {
  const isIdle = feed.turns.some(({ left }) => left.length > 0) && editsOf(feed).length === 0;
  must(!isIdle, "Entries were wrong, and none of them was deleted.");
}

function onlyDeletesChangedProducts(feed: Feed): void {
  const edits = editsOf(feed);
  for (const { key, at, after } of edits)
    must(!after, "At {at} ms your code stored {key} or changed its TTL. It should only delete.", { key, at });
  for (const turn of feed.turns) {
    // A call may finish what a troubled one had read.
    const changes = feed.troubles.length > 0 ? feed.log : changesRead(feed, turn);
    const keys = changes.flatMap(({ ids }) => ids.map(productKey));
    for (const { key } of isSolo(feed, turn) ? editsBy(edits, turn) : [])
      about(turn.call).must(
        keys.includes(key),
        "The call on {on} at {at} ms deleted {key}, having read no change to that product.",
        { key },
      );
  }
}

function keepsUnchangedProducts(feed: Feed): void {
  for (const { call, lost } of feed.turns)
    about(call).must(
      !lost,
      "After the call on {on} at {at} ms, {key} was gone, though that product had never changed.",
      { key: lost },
    );
}

function carriesOn(feed: Feed): void {
  for (const consumer of new Set(feed.turns.map((turn) => turn.consumer))) {
    const seen = new Set<Feed["log"][number]>();
    let finishedBefore = 0;
    for (const turn of feed.turns.filter((each) => each.consumer === consumer)) {
      const [{ call }, read] = [turn, changesRead(feed, turn)];
      const again = read.find(({ moment }) => moment < finishedBefore);
      about(call).must(
        !again || !isSolo(feed, turn),
        "The call on {on} at {at} ms read the change at offset {offset}, which an earlier call for its consumer had finished with.",
        { offset: again?.offset },
      );
      for (const change of read) seen.add(change);
      if (call.state !== "resolved") continue;
      const unseen = feed.log.find((change) => change.moment < call.began && !seen.has(change));
      about(call).must(
        !unseen,
        "The call on {on} at {at} ms resolved, though no call for its consumer had read the change at offset {offset}.",
        { offset: unseen?.offset },
      );
      if (contracts.isUntroubled(feed, call)) finishedBefore = call.began;
    }
  }
}

function asksForOneBatch(feed: Feed): void {
  for (const turn of feed.turns.filter((each) => isSolo(feed, each))) {
    for (const [, limit] of readsOf(feed, turn).map(({ args }) => args)) {
      about(turn.call).must(
        Number(limit) >= 0 && Number(limit) <= turn.batchSize,
        "The call on {on} at {at} ms read changes with a limit of {limit}, and its batchSize is {batchSize}.",
        { limit, batchSize: turn.batchSize },
      );
    }
  }
}

function deletesOncePerBatch(feed: Feed): void {
  const edits = editsOf(feed);
  for (const turn of feed.turns) {
    const read = changesRead(feed, turn);
    for (const id of new Set(read.flatMap(({ ids }) => ids))) {
      const marks = read.map(({ ids }) => (ids.includes(id) ? "x" : " ")).join("");
      // A run of changes that is not first in the call may begin at the very end of a batch.
      const batchesOf = ({ 0: run, index }: RegExpExecArray): number =>
        Math.ceil((run.length + (index > 0 ? turn.batchSize - 1 : 0)) / turn.batchSize);
      const most = [...marks.matchAll(/x+/g)].reduce((sum, run) => sum + batchesOf(run), 0);
      const deletes = editsBy(edits, turn).filter(
        ({ key, after }) => key === productKey(id) && !after,
      ).length;
      about(turn.call).must(
        deletes <= most,
        "The call on {on} at {at} ms deleted {key} {deletes} times. With a batchSize of {batchSize}, its changes allow at most {most}.",
        { key: productKey(id), deletes, batchSize: turn.batchSize, most },
      );
    }
  }
}

function repeatsOneBatch(feed: Feed): void {
  const [crashed, next] = feed.turns;
  if (crashed?.call.state !== "crashed" || !next) return;
  const deleted = editsBy(editsOf(feed), crashed).map(({ key }) => key);
  const isDone = ({ ids, moment }: Feed["log"][number]): boolean =>
    moment < crashed.call.began &&
    feed.log.filter((each) => each.ids.includes(ids[0])).length === 1 &&
    deleted.includes(productKey(ids[0]));
  const repeated = changesRead(feed, next).filter(isDone).length;
  about(next.call).must(
    repeated <= crashed.batchSize,
    "After the crash, {on} read {repeated} changes whose entries had been deleted. The crashed call's batchSize was {batchSize}.",
    { repeated, batchSize: crashed.batchSize },
  );
}

export default lab(__dirname, (rule) => {
  const clearsIn = (...workloads: typeof all): ReturnType<typeof on>[] =>
    workloads.map((each) => on([each], leavesNoWrongEntry));
  rule(
    "inserts, updates and deletes all clear their entries",
    { id: "clears", readme: 1, points: 3, showTimeline: true },
    ...clearsIn(changing, backlogs),
  );
  rule(
    "it only deletes, and only the entries of changed products",
    { id: "only-deletes", readme: 2, points: 1 },
    on(watched, deletesSomething, onlyDeletesChangedProducts),
    on(all, keepsUnchangedProducts),
  );
  rule(
    "each consumer carries on where it finished, on any instance",
    { id: "position", readme: 3, points: 2 },
    ...clearsIn(consumers, namesakes, sharing),
    on([consumers, ...all], carriesOn),
  );
  rule(
    "a burst of changes to one row costs one delete per batch",
    { id: "batches", readme: 4, points: 2 },
    ...[bursts, flood].map((each) => on([each], deletesSomething, deletesOncePerBatch)),
    on([bursts, ...all], asksForOneBatch),
  );
  rule(
    "a change that commits during a call is not missed",
    { id: "during", readme: 1, points: 2 },
    ...clearsIn(during),
  );
  rule(
    "a crash at any step loses no change and repeats at most one batch",
    { id: "crash", readme: 5, points: 3 },
    on([crashes], leavesNoWrongEntry, repeatsOneBatch),
  );
  rule(
    "failing commands and queries lose no change",
    { id: "failures", readme: 6, points: 2 },
    ...clearsIn(failures, outages),
  );
});
