import type { KeyChange, KeyLog } from "../rules/key-log";
import type { SimEvent } from "../sim/events";

export interface AuthoredChange extends KeyChange {
  key: string;
  /** Undefined for a write by the scene itself. */
  instance: string | undefined;
}

/** Every change to one of these keys, with who made it. It is for scenes that write to Redis themselves. */
export function authoredChanges(log: KeyLog, events: readonly SimEvent[], keys: string[]): AuthoredChange[] {
  const commands = events.filter(({ kind }) => kind === "redis");
  return keys.flatMap((key) =>
    log.changesOf(key).map((change) => {
      const instance = commands.findLast(({ moment }) => moment < change.moment)?.instance;
      return { ...change, key, instance };
    }),
  );
}
