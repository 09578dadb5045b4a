// The single steps of a focused history about the first product. A spec has them as `callPhases`.
import { between, type Shape } from "../histories/generators";
import type { Phase } from "../histories/histories";
import { overlapping } from "../histories/manner";
import { IN_FLIGHT_MS } from "../histories/scene";
import type { Changes } from "../shop/types";
import { actionsOf } from "./long-histories";
import type { ProductScene } from "./product-scene";

type Played = Pick<ProductScene<never>, "read" | "update" | "wait" | "settle" | "evict">;
type Step = Phase<Played>;

const act = actionsOf<Played>();
// So many prices that two updates of one history hardly ever share one.
const changes: Shape<Changes> = between(1000, 99_999).map((price) => ({ price }));

export const anyone: Shape<number> = between(0, 2);

/** The manner of a call that the history does not wait for. */
export const started: object = { pace: overlapping };

export const read = (on: Shape<number>, manner: object = {}): Step =>
  act("read", { on, product: 0, ...manner });

export const update = (on: Shape<number>, manner: object = {}): Step =>
  act("update", { on, product: 0, changes, ...manner });

export const wait = (ms: Shape<number>): Step => act("wait", ms);

/** Long enough for a call to reach its query, or for what it left in flight to land. */
export const moment: Step = wait(IN_FLIGHT_MS);

export const settle: Step = act("settle");

export const evict: Step = act("evict", 0);

export const perhaps = <Actions>([, , actions]: [number, number, Actions]): [number, number, Actions] => [
  0,
  1,
  actions,
];
