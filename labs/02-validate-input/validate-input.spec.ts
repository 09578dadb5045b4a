import { about, contracts, HOUR_MS, InFull, lab, on, resolved, within, type CallRecord } from "cachelab/spec";
import { blocking, caching, crashes, lapsing, mixed, newcomers, type Request, type Shop } from "./histories";
import { aCrowdIsBlocked, badIdsAreRefused, namesAreToldApart } from "./inputs";
import type * as Answer from "./starter";

const usual = [caching, mixed, blocking, lapsing];
const SLACK_MS = contracts.DEADLINE_SLACK_MS;

function validIdsAreServed(shop: Shop): void {
  for (const { args, status, value, ...read } of resolved(shop.reads)) {
    about(read).must(
      status === 404 || (status === 200 && value),
      "The request on {on} at {at} ms for the valid id {id} gave status {status} and the product {value}.",
      { id: new InFull(args[1]), status, value },
    );
  }
  contracts.readsGiveRealRows(shop);
}

/** A 404 for an id that has a row must rest on a request, in the last hour, from when it had none. */
function newRowsAreServed(shop: Shop): void {
  const { reads } = shop;
  for (const read of reads.filter(({ status }) => status === 404)) {
    const { row, began } = shop.rows.at(read.id, read.began);
    const earlier = reads.filter((each) => each.id === read.id && each.began < began);
    about(read).must(
      !row || earlier.some((each) => read.startedAt <= each.endedAt + HOUR_MS + SLACK_MS),
      "The request on {on} at {at} ms gave 404 for id {id}, which has a row. No request in the last hour had come before the row.",
      { id: read.id },
    );
  }
}

/** The client's blocks that could be the one in force at some point of the request. */
function candidatesFor({ blocks }: Shop, request: Request): CallRecord[] {
  const own = blocks.filter(({ args, began }) => args[0] === request.args[0] && began < request.ended);
  const done = resolved(own).filter(({ ended }) => ended < request.began);
  return own.filter((block) => !done.some(({ began }) => began > block.ended));
}

const lengthMs = ({ args }: CallRecord): number => Number(args[1]) * 1000;

/** A blocked client gets 403. Within half a second of the call that is rule 5, and later it is rule 6. */
const blocksHold = (isEarly: boolean) => (shop: Shop) => {
  contracts.rejectOnlyWithCause(shop, shop.blocks);
  // To refuse one spelling of an id breaks rule 1 only.
  const acceptsAny = shop.requests.some(({ status }) => status !== 400);
  for (const request of resolved(shop.reads).filter(({ status }) => status !== 400 || !acceptsAny)) {
    const blocks = candidatesFor(shop, request);
    const block = resolved(blocks).find(({ ended }) => ended < request.began);
    if (!block || request.startedAt - block.endedAt < 500 !== isEarly) continue;
    const [client, { status }] = [new InFull(request.args[0]), request];
    about(request).must(
      blocks.some((each) => request.endedAt >= each.startedAt + lengthMs(each) - SLACK_MS),
      "The request from {client} on {on} at {at} ms gave status {status}, though that client was blocked at {since} ms for {seconds} s.",
      { client, status, since: block.startedAt, seconds: block.args[1] },
    );
  }
};

/** Nobody else does. `after` is how the client's latest block went, if it has had one. */
const othersAreFree = (after: CallRecord["state"] | undefined) => (shop: Shop) => {
  for (const request of shop.requests.filter(({ status }) => status === 403)) {
    const blocks = candidatesFor(shop, request);
    about(request).must(
      blocks.at(-1)?.state !== after ||
        blocks.some((block) => request.startedAt <= block.endedAt + lengthMs(block) + SLACK_MS),
      "The request from {client} on {on} at {at} ms gave 403, though no block of that client was in force.",
      { client: new InFull(request.args[0]) },
    );
  }
};

function refusalsCostNoQuery(shop: Shop): void {
  const { requests } = shop;
  for (const { instance, began } of shop.world.db.log) {
    const senders = requests.filter((request) => request.instance === instance && within(began, request));
    // A request that began before the block may have been let in already.
    const isRefused = (request: Request): boolean =>
      request.status === 403 && candidatesFor(shop, request).every(({ ended }) => ended < request.began);
    if (senders.length > 0)
      about(senders[0]).must(
        !senders.every(isRefused),
        "The request on {on} at {at} ms gave 403, but caused a query.",
      );
  }
}

export default lab<typeof Answer>(__dirname, (rule) => {
  rule(
    "a valid id gives the product or 404, and both spellings share one entry",
    { id: "valid", readme: [1, 3], points: 2 },
    on(usual, validIdsAreServed, contracts.rowsAreCached),
    on([mixed, newcomers], contracts.missesAreCached, contracts.hitsCostNoQuery),
  );
  rule("a bad id gives 400 before any I/O", { id: "bad-id", readme: 2, points: 4 }, badIdsAreRefused);
  rule(
    "a new product is served, however high its id",
    { id: "new-product", readme: 4, points: 2 },
    on([newcomers], validIdsAreServed, newRowsAreServed),
  );
  rule(
    "a blocked client gets 403 on every instance, and nobody else does",
    { id: "blocked", readme: 5, points: 3, showTimeline: true },
    on([blocking, ...usual], blocksHold(true), othersAreFree(undefined), refusalsCostNoQuery),
    namesAreToldApart,
    aCrowdIsBlocked,
  );
  rule(
    "each block ends after its own time",
    { id: "block-ends", readme: 6, points: 2 },
    on([lapsing, ...usual], blocksHold(false), othersAreFree("resolved")),
  );
  rule(
    "a crash never blocks a client for ever",
    { id: "crash", readme: 7, points: 1 },
    on([crashes], othersAreFree("crashed"), othersAreFree("resolved"), blocksHold(true)),
  );
});
