import type { Shape } from "../histories/generators";
import type { Phase } from "../histories/histories";

/** For each action of a scene, a function that makes a phase of it alone: once, or from `min` to `max` times. */
export type Script<Played> = {
  [Method in keyof Played]: Played[Method] extends () => unknown
    ? () => Phase<Played>
    : Played[Method] extends (argument: infer Argument) => unknown
      ? (argument: Shape<Argument>, min?: number, max?: number) => Phase<Played>
      : never;
};

/** Lets a workload whose actions come in a fixed order read as a list: `[read(…), settle(), update(…)]`. */
export function scriptFor<Played>(): Script<Played> {
  const phaseOf =
    (method: string) =>
    (argument: unknown, min: number = 1, max: number = min) => [min, max, { [method]: [1, argument] }];
  return new Proxy({}, { get: (_, method: string) => phaseOf(method) }) as Script<Played>;
}

/** The same phases again and again, each time with arguments of their own. */
export const repeated = <Each>(times: number, ...phases: Each[]): Each[] =>
  Array<Each[]>(times).fill(phases).flat();
