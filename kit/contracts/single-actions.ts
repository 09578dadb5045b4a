import type { Phase } from "../histories/histories";

type Single<Played> = (actions: Phase<Played>[2]) => Phase<Played>;

/** For a history whose steps come in a fixed order: phases of one of these actions, or of at most one. */
export const singleActions = <Played>(): { once: Single<Played>; maybe: Single<Played> } => ({
  once: (actions) => [1, 1, actions],
  maybe: (actions) => [0, 1, actions],
});
