// What the rules ask of the relay: its deletes, its pace and its alerts.
import { must, productKey, touch, type Period, type Trouble } from "cachelab/spec";
import { BACKLOG_MS, DELETE_MS, SLACK_MS, type Debt, type Outbox, type Relay } from "./outbox";

const FEW_ENTRIES = 10;
const ALERT_MS = 4000;
const PACE_MS = 5000;
// For starting up, and for a pass that is cut in two.
const SPARE_STEPS = 10;

/** When the product's entry was first gone after this write. */
export function deletionOf({ keys }: Outbox, id: number, moment: number): { at: number; moment: number } {
  const atTheWrite = keys.states.findLastIndex((state) => state.moment < moment);
  const states = keys.states.slice(Math.max(atTheWrite, 0));
  return states.find((state) => !state.keys.has(productKey(id))) ?? { at: Infinity, moment: Infinity };
}

/** The first stretch after the write in which one relay ran and nothing failed, and which is as long as it needs. */
function firstChance(
  outbox: Outbox,
  debt: Debt,
  msNeeded: (from: number, relay: Relay) => number,
): (Period & { relay: Relay }) | undefined {
  for (const relay of outbox.relays) {
    const troubles = outbox.troubles.filter(
      ({ instance = relay.call.instance }) => instance === relay.call.instance,
    );
    const earliest = Math.max(debt.startedAt, relay.startedAt);
    const starts = [earliest, ...troubles.map(({ endedAt }) => endedAt).filter((time) => time > earliest)];
    for (const startedAt of starts.toSorted((a, b) => a - b)) {
      const endedAt = startedAt + msNeeded(startedAt, relay) + SLACK_MS;
      const isCalm = !troubles.some((trouble) => trouble.startedAt < endedAt && trouble.endedAt > startedAt);
      if (isCalm && endedAt < Math.min(relay.endedAt, outbox.world.now)) return { startedAt, endedAt, relay };
    }
  }
  return undefined;
}

const backlogMs = (from: number, relay: Relay): number =>
  BACKLOG_MS + (from === relay.startedAt ? 0 : DELETE_MS);

export function deletesAreDone(outbox: Outbox): void {
  const { debts } = outbox;
  for (const debt of debts) {
    const chance = firstChance(outbox, debt, (startedAt, relay) => {
      const waiting = debts.filter((each) => touch(each, { startedAt, endedAt: startedAt })).length;
      return waiting > FEW_ENTRIES ? backlogMs(startedAt, relay) : DELETE_MS;
    });
    if (!chance || deletionOf(outbox, debt.id, debt.moment).at <= chance.endedAt) continue;
    const { state, error } = chance.relay.call;
    const key = productKey(debt.id);
    must(state !== "rejected", "runRelay rejected, and {key} was not deleted after a write: {error}", {
      key,
      error,
    });
    must(
      false,
      "A write committed at {at} ms. From {from} ms Redis and the database worked and a relay was running, but {seconds} s later {key} had not been deleted.",
      {
        key,
        at: debt.startedAt,
        from: chance.startedAt,
        seconds: (chance.endedAt - SLACK_MS - chance.startedAt) / 1000,
      },
    );
  }
}

export function outboxIsEmptied(outbox: Outbox): void {
  for (const debt of outbox.debts) {
    const chance = firstChance(outbox, debt, backlogMs);
    must(
      !chance ||
        debt.endedAt <= chance.endedAt ||
        deletionOf(outbox, debt.id, debt.moment).at > chance.endedAt,
      "From {from} ms Redis and the database worked and a relay was running, but at {to} ms entry {entry} was still in the outbox, though its product had been deleted from the cache.",
      { from: chance?.startedAt, to: chance?.endedAt, entry: debt.entry },
    );
  }
}

export function relayPauses(outbox: Outbox): void {
  const { debts, relays, world } = outbox;
  const hasLooked = world.db.log.some(({ name }) => name === "readOutbox");
  must(
    hasLooked || debts.every(({ endedAt }) => endedAt < Infinity),
    "An entry waited in the outbox, and no relay ever read it.",
  );
  for (const { instance } of relays) {
    const times = world.steps(instance).map(({ at }) => at);
    for (const perSecond of [50, 100]) {
      const count = (perSecond * PACE_MS) / 1000 + SPARE_STEPS + 1;
      for (let last = count - 1; last < times.length; last++) {
        const period = { startedAt: times[last - count + 1], endedAt: times[last] };
        const ms = period.endedAt - period.startedAt;
        if (ms >= PACE_MS || debts.filter((debt) => touch(debt, period)).length > 1) continue;
        must(
          perSecond === 50 && outbox.troublesDuring(period).some(({ kind }) => kind === "query"),
          "With at most one entry in the outbox, the relay took {count} steps in the {ms} ms from {from} ms. It may average {perSecond} a second.",
          { count, ms, from: period.startedAt, perSecond },
        );
      }
    }
  }
}

/** Troubles that a relay may take for one, because no delete of its own had to succeed between them. */
type Spell = Period & { count: number };

function spellsOf(outbox: Outbox): Spell[] {
  const { debts, setting, world } = outbox;
  const spells: Spell[] = [];
  for (const { startedAt, endedAt, causesErrors, instance } of outbox.troubles) {
    if (instance && !instance.startsWith("relay")) continue;
    const last = spells.at(-1);
    const calm = { startedAt: last?.endedAt ?? 0, endedAt: startedAt };
    const hasRecovered =
      calm.endedAt - calm.startedAt > DELETE_MS + SLACK_MS &&
      !debts.some((debt) => debt.startedAt < calm.startedAt && debt.endedAt >= startedAt) &&
      world.db.log.some(
        (query) =>
          query.name === "acknowledgeOutbox" &&
          query.instance.startsWith("relay") &&
          !query.error &&
          touch(calm, { startedAt: query.sentAt, endedAt: query.sentAt }),
      );
    // What is too short for an alert of its own, and falls within another trouble, gives no ground for a second.
    const isMinor = endedAt < calm.startedAt && endedAt - startedAt <= setting.alertAfterMs - DELETE_MS;
    const count = Number(causesErrors && !isMinor);
    if (!last || hasRecovered) spells.push({ startedAt, endedAt, count });
    else Object.assign(last, { endedAt: Math.max(last.endedAt, endedAt), count: last.count + count });
  }
  return spells;
}

export function alertsAreDue(outbox: Outbox): void {
  const { alertAfterMs } = outbox.setting;
  const spells = spellsOf(outbox);
  const spellAt = (time: number): Spell | undefined => spells.findLast(({ startedAt }) => startedAt <= time);
  for (const { alerts, ...relay } of outbox.relays) {
    for (const at of alerts) {
      const spell = spellAt(at);
      const ms = spell ? Math.min(at, spell.endedAt) - spell.startedAt : 0;
      must(
        spell && at >= spell.startedAt + alertAfterMs && ms > alertAfterMs - DELETE_MS,
        "The relay raised an alert at {at} ms, after {ms} ms of failures, though alertAfterMs is {alertAfterMs}.",
        { at, ms, alertAfterMs },
      );
      const count = alerts.filter((time) => spellAt(time) === spell).length;
      must(
        count <= Math.max(spell.count, 1),
        "The relay raised {count} alerts for the trouble that began at {from} ms.",
        { count, from: spell.startedAt },
      );
    }
    for (const outage of outbox.troubles.filter(({ kind }) => kind === "outage")) {
      const owed = outbox.debts
        .filter(({ endedAt }) => endedAt >= outage.endedAt)
        .map(({ startedAt }) => startedAt);
      const startedAt = Math.max(outage.startedAt, relay.startedAt, Math.min(...owed));
      const endedAt = startedAt + alertAfterMs + ALERT_MS;
      // Queries that fail after a delete has, and work again before the alert is due, cannot hold it up.
      const isHarmless = (each: Trouble): boolean =>
        each.kind === "query" &&
        each.startedAt > startedAt + DELETE_MS + SLACK_MS &&
        each.endedAt < startedAt + alertAfterMs;
      const isPlain = outbox
        .troublesDuring({ startedAt, endedAt })
        .every((each) => each === outage || each.endedAt === startedAt || isHarmless(each));
      must(
        !isPlain ||
          endedAt >= Math.min(outage.endedAt, relay.endedAt) ||
          alerts.some((at) => at <= endedAt && spellAt(at) === spellAt(startedAt)),
        "From {from} ms Redis was down and a delete was owed, but by {to} ms the relay had raised no alert. alertAfterMs is {alertAfterMs}.",
        { from: startedAt, to: endedAt, alertAfterMs },
      );
    }
  }
}
