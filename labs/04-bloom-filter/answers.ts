import { about, contracts, InFull, must, overlap, resolved } from "cachelab/spec";
import { NOT_A_BITMAP, type Filters, type Use } from "./histories";

const asksIn = ({ calls }: Filters): Use[] =>
  resolved(calls).filter(({ functionName }) => functionName === "mightContain");
const isOnAList = ({ filters }: Filters, { args }: Use): boolean => args[0].key === filters[NOT_A_BITMAP].key;
const isAlone = ({ calls }: Filters, call: Use): boolean =>
  !calls.some((other) => other !== call && overlap(other, call));

export function answersTo(ask: Use): boolean[] {
  const [answers, count] = [ask.value!, ask.args[1].length];
  about(ask).must(
    Array.isArray(answers) &&
      answers.length === count &&
      Array.from(answers).every((each) => typeof each === "boolean"),
    "mightContain gave {answers}. It should give a list with a boolean for each item, and the list of items has length {count}.",
    { answers, count },
  );
  return answers;
}

export function addedItemsAreFound(scene: Filters): void {
  const onBitmaps = scene.calls.filter((call) => !isOnAList(scene, call));
  contracts.rejectOnlyWithCause(scene, onBitmaps);
  for (const ask of asksIn(scene)) {
    const [[filter, items], answers] = [ask.args, answersTo(ask)];
    const added = scene.addedTo(filter, ({ state, ended }) => state === "resolved" && ended < ask.began);
    const lost = items.find((item, index) => added.has(item) && !answers[index]);
    about(ask).must(
      lost === undefined,
      "An add of {item} to {key} had resolved, but mightContain on {on} at {at} ms gave false for it: a false negative.",
      { item: new InFull(lost), key: filter.key },
    );
  }
}

export function askingAddsNothing(scene: Filters): void {
  for (const ask of asksIn(scene)) {
    about(ask).must(
      scene.addedTo(ask.args[0], ({ began }) => began < ask.ended).size > 0 || !answersTo(ask).includes(true),
      "Nothing had been added to {key}, yet mightContain on {on} at {at} ms gave true.",
      { key: ask.args[0].key },
    );
  }
  for (const [filter, { key, cells }] of scene.stored) {
    const most = scene.addedTo(filter).size * filter.hashes;
    must(
      cells.size <= most,
      "The number of bits set in {key} is {set}. What was added accounts for at most {most}.",
      { key, set: cells.size, most },
    );
  }
}

export function bitsAreInTheBitmap(scene: Filters): void {
  for (const [filter, stored] of scene.stored) {
    if (scene.addedTo(filter).size === 0) continue;
    contracts.isLastingString(stored);
    contracts.cellsFit(stored, filter.bits);
  }
}

export function callsTakeThreeTrips(scene: Filters): void {
  for (const call of resolved(scene.calls)) {
    const [{ hashes }, { length }] = call.args;
    // A round trip takes 1 virtual ms, and computing takes none.
    about(call).must(
      call.ms <= 3 || !isAlone(scene, call) || !contracts.isUntroubled(scene, call),
      "{name} took as long as {trips} round trips, with hashes {hashes} and a list of length {length}.",
      { name: call.functionName, trips: call.ms, hashes, length },
    );
  }
}

/** A call may try a failed command again. If it passes over one, `addedItemsAreFound` sees what is lost. */
export function failuresReject(scene: Filters): void {
  for (const call of resolved(scene.calls).filter(({ args }) => args[1].length > 0)) {
    const name = call.functionName;
    about(call).must(
      !isOnAList(scene, call),
      "The filter's key holds a list, which no bit command accepts, but {name} on {on} at {at} ms resolved.",
      { name },
    );
    const last = scene.world.events.findLast(
      ({ kind, instance, moment }) =>
        ["redis", "late-reply"].includes(kind) &&
        instance === call.instance &&
        moment > call.began &&
        moment < call.ended,
    );
    about(call).must(
      !last?.error || !isAlone(scene, call),
      "Its last command failed, but {name} on {on} at {at} ms resolved.",
      { name },
    );
  }
}
