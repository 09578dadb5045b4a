import type { Product } from "../shop/types";

/** What `Date.now()` gives at virtual time 0. */
export const EPOCH_MS: number = Date.UTC(2025, 0, 6, 9);

/** Redis and the products table at one moment, cut to what fits on a screen. */
export interface Snapshot {
  keys: { key: string; value: string; ttlMs: number | null }[];
  keyCount: number;
  products: Product[];
}

/** One thing that happened in a run. */
export interface SimEvent {
  at: number;
  /** Its place in the order of all that happened, which tells apart things in one millisecond. */
  moment: number;
  /** Absent for what the scenario or the clock did. */
  instance?: string;
  kind:
    | "call"
    | "return"
    | "redis"
    | "query"
    | "slow-query"
    | "late-reply"
    | "message"
    | "expiry"
    | "log"
    | "note";
  /** The function, command, query or channel; the text of a log or a note. */
  name: string;
  /** For a MULTI, one array per command. */
  args?: unknown[];
  result?: unknown;
  error?: Error;
  /** The learner's file and line. */
  site?: string;
  snapshot?: Snapshot;
}

export type NewEvent = Omit<SimEvent, "at" | "moment"> & { at?: number };

/** Whether an instance's Redis command or query ran. */
export const isStep = ({ kind, instance }: SimEvent): boolean =>
  instance !== undefined && (kind === "redis" || kind === "query");
