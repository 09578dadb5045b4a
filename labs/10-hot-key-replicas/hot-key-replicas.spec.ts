import { about, contracts, lab, must, on, PRODUCT_TTL_MS, resolved, slotOf, slotsOf } from "cachelab/spec";
import { busy, delays, failures, lifetimes, multitude, QUIET_MS, reading, readsInside } from "./histories";
import { updating, type Shop } from "./histories";
import { hitsSpreadEvenly } from "./spread";
import type * as Answer from "./starter";

const all = [reading, updating, multitude, readsInside, busy, delays, failures, lifetimes];
const { firstReadWorks, freshBeside, writesWork } = contracts;

/** For each product that was read one call at a time, and never updated. */
function oneQueryPerCopy(shop: Shop): void {
  const { copies } = shop.setting;
  for (const id of shop.ids.filter((each) => !shop.writes.some((write) => write.id === each))) {
    const reads = shop.reads.filter((read) => read.id === id);
    const { length } = shop.loadsOf(id).filter(({ sentAt }) => sentAt < reads[0]?.startedAt + QUIET_MS);
    must(
      length <= copies || reads.slice(1).some(({ began }, index) => began < reads[index].ended),
      "Reads of product {id} caused {length} queries within 500 s, and `copies` is {copies}.",
      { id, length, copies },
    );
  }
}

function aClusterWouldAccept({ world, keys }: Shop): void {
  const steps = world.events.filter(({ kind }) => kind === "redis");
  for (const step of world.steps()) {
    const [command, { length }] = [step.name.toUpperCase(), slotsOf(step)];
    const { must: mustHere } = about({ instance: step.instance!, startedAt: step.at, ended: step.moment });
    mustHere(!/^(KEYS|SCAN)$/.test(command), "On a cluster, {command} finds the keys of one node only.", {
      command,
    });
    mustHere(
      length <= 1,
      "The {command} at {at} ms names keys in {length} slots. A cluster would refuse it.",
      { command, length },
    );
  }
  // A script may use keys that it does not declare, which shows in what it changed.
  for (const [index, { at, moment, keys: after }] of keys.states.entries()) {
    const { moment: since = 0, keys: before = new Map() } = keys.states[index - 1] ?? {};
    const batch = steps.filter((step) => step.at === at && step.moment > since && step.moment < moment);
    const scripts = batch.filter(({ name }) => name.startsWith("eval"));
    if (scripts.length === 0) continue;
    const declared = new Set(batch.flatMap(slotsOf));
    const changed = [...after.keys(), ...before.keys()].filter(
      (key) =>
        (after.has(key) || before.get(key).expiresAt > at) &&
        after.get(key)?.expiresAt !== before.get(key)?.expiresAt,
    );
    must(
      new Set(changed.map(slotOf).filter((slot) => !declared.has(slot))).size <=
        scripts.filter((script) => slotsOf(script).length === 0).length,
      "A script at {at} ms changed keys in slots that it had not declared. A cluster would refuse it.",
      { at },
    );
  }
}

function copiesExpire(shop: Shop): void {
  for (const read of resolved(shop.reads)) {
    const { endedAt = Infinity } = shop.rows.matching(read.id, read.value, read.ended) ?? {};
    about(read).must(
      read.startedAt <= endedAt + PRODUCT_TTL_MS + contracts.DEADLINE_SLACK_MS,
      "The read on {on} at {at} ms gave {given}, which the database had replaced {seconds} s earlier. No copy may live longer than 600 s.",
      { given: read.value, seconds: (read.startedAt - endedAt) / 1000 },
    );
  }
}

export default lab<typeof Answer>(__dirname, (rule) => {
  rule(
    "reads give the row, for at most one query per copy",
    { id: "reads", readme: 1, points: 1 },
    on([reading, multitude], oneQueryPerCopy),
    on(all, contracts.readsGiveRealRows),
  );
  rule(
    "hits spread evenly over the slots",
    { id: "spread", readme: 2, points: 3, moves: Infinity },
    hitsSpreadEvenly,
  );
  rule(
    "a cluster would accept every command",
    { id: "cluster", readme: 3, points: 2, showTimeline: true },
    on(all, firstReadWorks, aClusterWouldAccept),
  );
  rule(
    "an update reaches every copy before it resolves",
    { id: "every-copy", readme: 4, points: 2 },
    on([multitude, ...all], writesWork),
    on([updating, ...all], freshBeside("nothing")),
  );
  rule(
    "reads in the middle of an update leave no old copy",
    { id: "read-in-update", readme: 4, points: 1 },
    on([readsInside], writesWork),
    on([readsInside, ...all], freshBeside("reads")),
  );
  rule(
    "updates that overlap leave no old copy",
    { id: "two-updates", readme: 4, points: 1 },
    on([busy], writesWork),
    on([delays, busy], writesWork, freshBeside("a write")),
  );
  rule(
    "an update that fails says so",
    { id: "failure", readme: 5, points: 1 },
    on([failures, multitude, delays], writesWork, contracts.failedWritesReject, freshBeside("a failure")),
  );
  rule(
    "every copy expires within 600 s",
    { id: "ttl", readme: 6, points: 1 },
    on([lifetimes, multitude], firstReadWorks, copiesExpire),
    on([lifetimes, ...all], contracts.everyKeyHasATtl),
  );
});
