import { resolved, within, type Call } from "cachelab/spec";
import type { Sale } from "./sale";

export const STALE_MS = { update: 2000, import: 10_000 };

export interface Staleness {
  call: Call;
  ms: number;
  /** What replaced the row: of all the later writes, the one whose budget the read used most. */
  by: keyof typeof STALE_MS;
}

const shareOfBudget = ({ ms, by }: Staleness): number => ms / STALE_MS[by];

export const stalest = (ages: Staleness[]): Staleness | undefined =>
  ages.reduce<Staleness | undefined>(
    (a, b) => (a && shareOfBudget(a) >= shareOfBudget(b) ? a : b),
    undefined,
  );

/** How long the row of each answered read had been out of date. An update counts from when it resolved. */
export function stalenessOfReads(sale: Sale): Staleness[] {
  const updates = resolved(sale.callsOf("updateProduct"));
  return resolved(sale.callsOf("getProduct")).map((call) => {
    const id = call.args[0] as number;
    const given = sale.rows.matching(id, call.value, call.ended);
    const later = sale.rows.of(id).filter(({ began }) => given && began > given.began);
    const ages = later.map(({ commit, began, startedAt }): Staleness => {
      const update = updates.findLast(
        (each) => each.args[0] === id && each.instance === commit!.instance && within(began, each),
      );
      return { call, ms: call.startedAt - (update?.endedAt ?? startedAt), by: update ? "update" : "import" };
    });
    return stalest([{ call, ms: 0, by: "import" }, ...ages])!;
  });
}
