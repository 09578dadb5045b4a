import { contracts, histogram, lab, must, on, productKey, type LabWorld } from "cachelab/spec";
import * as check from "./checkers";
import { churn, expiries, failures, races, refreshRaces, slowness, warming, type Options } from "./histories";
import type * as Answer from "./starter";

type World = LabWorld<typeof Answer>;

const all = [warming, slowness, expiries, races, refreshRaces, failures];

/**
 * Warms `count` new products, and gives the lifetimes in seconds, batch by batch. At first none is cached,
 * or three are and are not due, or all are and are due.
 */
async function warmMany(
  world: World,
  count: number,
  options: Options,
  cached: "none" | "fresh" | "dying",
  idStep: number = 1,
): Promise<number[][]> {
  const [firstId, since] = [world.db.direct.maxProductId() + idStep, world.db.log.length];
  const rows = Array.from({ length: count }, (_, index) =>
    world.anyProduct({ id: firstId + index * idStep }),
  );
  const ids = rows.map(({ id }) => id);
  const fresh = cached === "fresh" ? [rows[1], rows[count >> 1], rows[count - 2]] : [];
  for (const row of fresh) await world.redis.set(productKey(row.id), JSON.stringify(row), "EX", 86_400);
  for (const row of cached === "dying" ? rows : [])
    await world.redis.set(productKey(row.id), JSON.stringify(row), "EX", options.aheadSeconds / 2);
  await world.instance().warmUp(ids, options);
  const asked = world.db.log.slice(since).flatMap(check.idsAskedBy);
  const id = fresh.find((row) => asked.includes(row.id))?.id;
  must(!id, "The call asked the database for product {id}, whose entry had a day to live.", { id });
  const ttls = await Promise.all(ids.map((id) => world.redis.pttl(productKey(id))));
  must(!ttls.includes(-2), "{key} was due, but is not cached after the call.", {
    key: productKey(ids[ttls.indexOf(-2)]),
  });
  return world.db.log.slice(since).map((query) =>
    check
      .idsAskedBy(query)
      .filter((id) => ids.includes(id))
      .map((id) => {
        const [ttlMs, loadedAt] = [ttls[ids.indexOf(id)], query.ranAt ?? query.sentAt];
        const expiresAt = ttlMs < 0 ? Infinity : world.now + ttlMs;
        check.mustLiveInRange(productKey(id), expiresAt, loadedAt, world.now, options);
        return (expiresAt - loadedAt) / 1000;
      }),
  );
}

async function longLists(world: World): Promise<void> {
  const [count, batchSize] = world.eachOf([
    [1010, 1010],
    [110, 1],
  ]);
  const options = { batchSize, gapMs: 0, ttlSeconds: 600, aheadSeconds: 60 };
  await warmMany(world, count, options, "fresh");
  check.mustBeBatched(world.db.log, count, options);
}

async function longOutage(world: World): Promise<void> {
  const ids = world.addProducts(110).map(({ id }) => id);
  world.faults.query({ fail: true, times: ids.length - 1 });
  const options = { batchSize: 1, gapMs: 120_000, ttlSeconds: 600, aheadSeconds: 60 };
  await Promise.allSettled([world.instance().warmUp(ids, options)]);
  check.mustBePaced(world.db.log, options, () => Infinity);
  const asked = new Set(world.db.log.flatMap(check.idsAskedBy));
  const id = ids.find((each) => !asked.has(each));
  must(!id, "Queries kept failing, and the call ended without asking for product {id}, which was due.", {
    id,
  });
}

async function lifetimesSpread(world: World): Promise<void> {
  const [from, first, batchSize, cached, idStep] = world.eachOf([
    [1000, 240, 120, "none", 1],
    [3600, 20, 2, "dying", 1000],
    [30 * 24 * 3600, 40, 120, "none", 1],
  ]);
  const [to, batches] = [(from * 6) / 5, [] as number[][]];
  const draw = async (count: number): Promise<number[]> => {
    const options = { batchSize, gapMs: 10, ttlSeconds: from, aheadSeconds: 60 };
    const drawn = await warmMany(world, count, options, cached, idStep);
    batches.push(...drawn);
    return drawn.flat();
  };
  const lifetimes = await contracts.sampleSpread(draw, first, from, to);
  const labels = { title: "When your entries expire", x: "time to live (s)", y: "keys" };
  world.plot(histogram({ ...labels, series: { keys: lifetimes }, binWidth: (to - from) / 20, from, to }));
  contracts.lifetimesSpreadEvenly(lifetimes, from, to);
  for (const batch of batches) {
    const thirds = [0, 1, 2].map(
      (third) => batch.filter((each) => Math.floor((3 * (each - from)) / (to - from)) === third).length,
    );
    must(
      Math.min(...thirds) >= contracts.fewestByChance(batch.length, 0.32),
      "One batch should cover the whole range too. Its keys fell into the thirds as {low}, {middle} and {high}.",
      { low: thirds[0], middle: thirds[1], high: thirds[2] },
    );
  }
}

export default lab<typeof Answer>(__dirname, (rule) => {
  const { dueRowsAreCached, storesSomething } = check;
  rule(
    "every due row is cached, and an id with no row is skipped",
    { id: "cached", readme: 1, points: 2 },
    ...[warming, slowness, expiries].map((each) => on([each], dueRowsAreCached)),
  );
  rule(
    "entries that are not due are left alone",
    { id: "not-due", readme: 2, points: 2, showTimeline: true },
    on(all, storesSomething, check.othersAreLeftAlone),
  );
  rule(
    "rows are loaded in batches",
    { id: "batches", readme: [2, 3], points: 2 },
    on(all, storesSomething, check.loadsInBatches),
    longLists,
  );
  rule(
    "queries are gapMs apart",
    { id: "pace", readme: 4, points: 2 },
    on(all.slice(0, -1), storesSomething, check.keepsThePace),
  );
  rule(
    "lifetimes spread evenly",
    { id: "lifetimes", readme: 5, points: 2 },
    lifetimesSpread,
    on(all, check.lifetimesAreInRange),
  );
  rule(
    "a refreshed entry is never absent, and no key lacks a TTL",
    { id: "never-absent", readme: 6, points: 1 },
    on(all, storesSomething, check.entriesStay, contracts.everyKeyHasATtl),
  );
  rule(
    "an old row never replaces a newer one",
    { id: "versions", readme: 7, points: 3 },
    ...[races, refreshRaces, churn].map((each) => on([each], check.versionsNeverFall, dueRowsAreCached)),
  );
  rule(
    "a failed query spoils only its own batch, and the call rejects",
    { id: "failed-query", readme: 8, points: 2 },
    on([failures], check.failuresAreReported, dueRowsAreCached, check.keepsThePace),
    longOutage,
  );
});
