import { about, contracts, lab, must, on, overlap, resolved, touch, within, type Call } from "cachelab/spec";
import * as histories from "./histories";
import { idOf, refusedIn, type Shop } from "./shop";

const MOST_IDS_PER_QUERY = 100;
const MOST_BYTES = 2000;
const LONGEST_WAIT_MS = 200;
const LONGEST_HARMLESS_STALL_MS = 1000;
// What the starter's positions give with 300 products.
const FALSE_POSITIVE_RATE = 0.005;

const hasMetAFailure = ({ world }: Shop, call: Call): boolean =>
  world.db.log.some(
    ({ error, instance, began }) => error && instance === call.instance && within(began, call),
  );

function callsDoTheirJob(shop: Shop): void {
  for (const call of shop.calls) {
    const { functionName: name, state, value, error } = call;
    const isHit = shop
      .troublesDuring(call)
      .some(
        ({ kind, startedAt, endedAt }) => kind === "loss" || endedAt - startedAt > LONGEST_HARMLESS_STALL_MS,
      );
    const mayReject = name !== "mightExist" && (hasMetAFailure(shop, call) || (name === "rebuild" && isHit));
    about(call).must(state !== "rejected" || mayReject, "{name} on {on} at {at} ms rejected: {error}", {
      name,
      error,
    });
    if (state !== "resolved") continue;
    about(call).must(
      name !== "mightExist" || typeof value === "boolean",
      "mightExist gave {value}, not true or false.",
      { value },
    );
    about(call).must(
      name !== "createProduct" ||
        shop.world.db.log.some(
          ({ isWrite, args, ran }) =>
            isWrite && (args[0] as { id?: number })?.id === idOf(call) && ran < call.ended,
        ),
      "createProduct on {on} at {at} ms resolved without having inserted the row.",
    );
  }
}

function noProductIsRefused(shop: Shop): void {
  callsDoTheirJob(shop);
  for (const ask of resolved([...shop.owed]))
    about(ask).must(ask.value, "Product {id} exists, but mightExist on {on} at {at} ms refused it.", {
      id: ask.args[0],
    });
}

function othersAreRefused({ samples }: Shop): void {
  for (const { kind, asks } of samples.filter((sample) => sample.asks.length > 0)) {
    const [asked, refused] = [asks.length, refusedIn(asks)];
    const { must: mustOfLast } = about(asks.at(-1)!);
    if (kind === "probe")
      mustOfLast(
        refused > 0,
        "A rebuild had resolved and Redis had lost nothing since, but {on} refused none of {asked} ids that have no row.",
        { asked },
      );
    else if (asked - refused <= Math.max(asked / 4, contracts.mostByChance(asked, FALSE_POSITIVE_RATE)))
      continue;
    else if (kind === "absent")
      mustOfLast(false, "After a rebuild, only {refused} of {asked} ids that never had a row were refused.", {
        refused,
        asked,
      });
    else
      mustOfLast(
        false,
        "Only {refused} of {asked} products that were deleted before the last rebuild were refused.",
        { refused, asked },
      );
  }
}

function blindAsksGiveTrue(shop: Shop): void {
  for (const ask of resolved(shop.blind))
    about(ask).must(
      ask.value,
      "There was no filter yet, or Redis was down, but mightExist on {on} at {at} ms refused {id}.",
      { id: ask.args[0] },
    );
}

function asksCostNoQuery(shop: Shop): void {
  const others = shop.calls.filter(({ functionName }) => functionName !== "mightExist");
  for (const { instance, sentAt } of shop.world.db.log) {
    must(
      others.some(
        (call) =>
          call.instance === instance && touch(shop.reachOf(call), { startedAt: sentAt, endedAt: sentAt }),
      ),
      "{instance} sent a query at {sentAt} ms, when it was neither creating nor rebuilding.",
      { instance, sentAt },
    );
  }
  for (const ask of shop.callsOf("mightExist").filter((each) => !others.some((call) => overlap(call, each))))
    about(ask).must(
      !shop.world.db.log.some(({ instance, began }) => instance === ask.instance && within(began, ask)),
      "mightExist on {on} at {at} ms sent a query.",
    );
}

function rebuildsAreSmall({ world, bytesLeft }: Shop): void {
  const longest = Math.max(...world.db.log.map(({ result }) => (Array.isArray(result) ? result.length : 0)));
  must(longest <= MOST_IDS_PER_QUERY, "One query read {longest} ids. Read the table in pages.", { longest });
  const bytes = Math.max(...bytesLeft);
  must(bytes <= MOST_BYTES, "A rebuild left {bytes} bytes in Redis. The limit is {most}.", {
    bytes,
    most: MOST_BYTES,
  });
}

function nobodyWaits(shop: Shop): void {
  for (const call of shop.calls.filter(({ functionName }) => functionName !== "rebuild"))
    about(call).must(
      call.ms <= LONGEST_WAIT_MS,
      "During a slow rebuild, {name} on {on} at {at} ms took {ms} ms.",
      { name: call.functionName, ms: call.ms },
    );
}

function failedRebuildsReject(shop: Shop): void {
  for (const rebuild of resolved(shop.callsOf("rebuild")))
    about(rebuild).must(
      !hasMetAFailure(shop, rebuild),
      "A query failed, but the rebuild on {on} at {at} ms resolved.",
    );
}

function reportRefusals({ world, samples }: Shop): void {
  for (const { kind, asks } of samples)
    if (kind !== "probe") world.report(`${refusedIn(asks)} of ${asks.length} ${kind} ids were refused`);
}

export default lab(__dirname, (rule) => {
  const { unready, fullShop, anyShop, hours, stalledRebuild, slowRebuild, interleaved, mixed, stalledRead } =
    histories;
  const { failedRebuild, crashedRebuild, manyBroken, losses, lossInRebuild, crashedCreator } = histories;
  /** In each of these workloads the filter is honest, and whatever else is given holds. */
  const honest = (
    workloads: (typeof unready)[],
    ...more: ((shop: Shop) => void)[]
  ): ReturnType<typeof on>[] =>
    workloads.map((workload) => on([workload], ...more, noProductIsRefused, othersAreRefused));

  rule(
    "with no filter, or no Redis, every id may exist",
    { id: "no-filter", readme: 1, points: 1 },
    ...honest([unready], blindAsksGiveTrue),
    on([unready, fullShop, hours, slowRebuild, losses], blindAsksGiveTrue, asksCostNoQuery),
  );
  rule(
    "a rebuild lets every product through and refuses most other ids",
    { id: "rebuild", readme: 2, points: 3 },
    ...honest([fullShop, anyShop, hours], rebuildsAreSmall),
    on([fullShop], reportRefusals),
  );
  rule(
    "the old filter keeps working during a rebuild",
    { id: "old-filter", readme: 4, points: 2 },
    on([stalledRebuild, slowRebuild], callsDoTheirJob, nobodyWaits, othersAreRefused),
  );
  rule(
    "a product created during a rebuild is never refused",
    { id: "created-in-rebuild", readme: 3, points: 3, showTimeline: true },
    on([stalledRebuild], noProductIsRefused),
    on([slowRebuild], noProductIsRefused),
  );
  rule(
    "a create and a rebuild may stall each other at any step",
    { id: "interleaved", readme: 3, points: 3 },
    ...honest([interleaved, mixed]),
  );
  rule(
    "a read that stalls refuses no product",
    { id: "stalled-read", readme: [3, 6], points: 1 },
    ...honest([stalledRead]),
  );
  rule(
    "a broken rebuild harms neither the old filter nor the next",
    { id: "broken-rebuild", readme: 5, points: 2 },
    ...honest([failedRebuild, crashedRebuild], failedRebuildsReject),
    ...honest([manyBroken], failedRebuildsReject, rebuildsAreSmall),
  );
  rule("losing the filter refuses no product", { id: "loss", readme: 6, points: 2 }, ...honest([losses]));
  rule(
    "losing data during a rebuild refuses no product",
    { id: "loss-in-rebuild", readme: 6, points: 2 },
    ...honest([lossInRebuild]),
  );
  rule(
    "a row whose creator crashed is not refused",
    { id: "crashed-creator", readme: 7, points: 1 },
    ...honest([crashedCreator]),
  );
});
