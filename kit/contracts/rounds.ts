/** The same phases several times over, so that each round meets what the one before it left behind. */
export const inRounds = <Part>(count: number, phases: Part[]): Part[] =>
  Array.from({ length: count }, () => phases).flat();
