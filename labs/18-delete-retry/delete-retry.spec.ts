import { about, contracts, lab, on, productKey, resolved, within } from "cachelab/spec";
import { alarms, backlogs, longHaul, relays, troubles, writers } from "./histories";
import type { Outbox } from "./outbox";
import { alertsAreDue, deletesAreDone, deletionOf, outboxIsEmptied, relayPauses } from "./relay";

const ANSWER_MS = 200;
const all = [writers, troubles, longHaul, relays, backlogs, alarms];

function updatesDelete(outbox: Outbox): void {
  for (const write of resolved(outbox.writes)) {
    const version = contracts.commitOf(outbox, write);
    if (!version || outbox.troublesDuring(write).some(({ kind }) => kind === "outage" || kind === "stall"))
      continue;
    about(write).must(
      deletionOf(outbox, write.id, version.began).moment < write.ended,
      "updateProduct on {on} at {at} ms resolved with no delete of {key} since its write, though Redis was working.",
      { key: productKey(write.id) },
    );
  }
}

function committedUpdatesResolve(outbox: Outbox): void {
  for (const write of outbox.writes) {
    const version = contracts.commitOf(outbox, write);
    const own = outbox.world.db.log.filter(
      ({ instance, began }) => instance === write.instance && within(began, write),
    );
    if (!version || own.some(({ name, error }) => error && name.startsWith("updateProduct"))) continue;
    about(write).must(
      write.state !== "rejected",
      "updateProduct on {on} at {at} ms rejected, though its write had committed: {error}",
      { error: write.error },
    );
    const ms = write.endedAt - version.startedAt;
    about(write).must(
      ms <= ANSWER_MS || outbox.troublesDuring(write).some(({ instance }) => instance === write.instance),
      "updateProduct on {on} at {at} ms kept its caller waiting for {ms} ms after the commit. The limit is 200 ms.",
      { ms },
    );
  }
}

const updatesWrite = (outbox: Outbox): void => {
  contracts.rejectOnlyWithCause(outbox);
  contracts.writesAreCommitted(outbox);
};

export default lab(__dirname, (rule) => {
  rule(
    "an update writes the row and deletes the entry, or rejects",
    { id: "update", readme: 1, points: 1 },
    on([writers], updatesWrite, contracts.failedWritesReject, updatesDelete),
  );
  rule(
    "a committed update resolves although the clean-up fails",
    { id: "resolves", readme: 2, points: 1 },
    on([writers], updatesWrite, committedUpdatesResolve),
  );
  rule(
    "a writer's crash loses no delete",
    { id: "writer-crash", readme: 3, points: 2 },
    on([writers], updatesWrite, deletesAreDone),
  );
  rule(
    "the relay outlasts outages and failed queries",
    { id: "outage", readme: 4, points: 2, showTimeline: true },
    on([troubles, alarms, longHaul], deletesAreDone),
  );
  rule(
    "neither a relay's crash nor a write during a pass loses a delete",
    { id: "relay-crash", readme: 5, points: 4 },
    on([relays], deletesAreDone),
  );
  rule(
    "a backlog is deleted and acknowledged within 5 s",
    { id: "backlog", readme: 6, points: 1 },
    on([backlogs], deletesAreDone),
    on([backlogs, ...all], outboxIsEmptied),
  );
  rule(
    "the relay pauses between tries",
    { id: "pace", readme: 7, points: 1 },
    on([longHaul, ...all], relayPauses),
  );
  rule(
    "each long outage raises one alert, and a short one none",
    { id: "alert", readme: 8, points: 2 },
    on([alarms, ...all], alertsAreDue),
  );
});
