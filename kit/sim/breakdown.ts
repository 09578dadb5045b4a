/** The code under test broke down: it hung, ran away or crashed. */
export class Breakdown extends Error {
  override name = "Breakdown";

  /** A run that ran away is too costly to shrink. `worthShowing` is how many of its moves tell the story. */
  constructor(
    message: string,
    readonly worthShowing?: number,
  ) {
    super(message);
  }
}
