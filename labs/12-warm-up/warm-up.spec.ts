import {
  assert,
  assertRejects,
  assertRow,
  cachedProduct,
  cacheProduct,
  histogram,
  lab,
  productKey,
  requireTtlOnEveryKey,
  type Call,
  type LabWorld,
  type Product,
  type Query,
} from "cachelab/spec";
import type * as Answer from "./starter";

type World = LabWorld<typeof Answer>;
type Options = { batchSize: number; gapMs: number; ttlSeconds: number; aheadSeconds: number };

const SLACK_MS = 500;
// An even spread leaves a fifth of the range with fewer than this many keys under once in 10⁹.
const KEYS_TO_SPREAD = 200;
const FEWEST_PER_FIFTH = 8;
// Likewise for a third of the range, among the half of the keys that make one batch.
const FEWEST_PER_THIRD = 5;

function anyOptions(world: World, batchSize: number = world.random.int(3, 5)): Options {
  const { random } = world;
  return {
    batchSize,
    gapMs: random.int(10, 30) * 10,
    ttlSeconds: random.int(12, 36) * 50,
    aheadSeconds: random.int(60, 120),
  };
}

const anyProducts = (world: World, count: number): Product[] =>
  Array.from({ length: count }, () => world.anyProduct());
const idsOf = (rows: Product[]): number[] => rows.map(({ id }) => id);
const idsAskedBy = ({ args }: Query): number[] => args.flat() as number[];

/** Checks that `call` has cached the row for a proper time, and returns that time in seconds. */
async function assertWarmed(
  world: World,
  row: Product,
  call: Call,
  { ttlSeconds }: Options,
): Promise<number> {
  const key = productKey(row.id);
  const [cached, ttlMs] = await Promise.all([cachedProduct(world, row.id), world.redis.pttl(key)]);
  assert.ok(cached !== undefined, `${key} was due, but is not cached after the warm-up.`);
  assertRow(cached, row, `Reading ${key} as JSON`);
  assert.ok(ttlMs >= 0, `${key} has no TTL.`);
  const isInRange =
    ttlMs + world.now - call.startedAt >= ttlSeconds * 1000 - 1 && ttlMs <= ttlSeconds * 1200 + 1;
  assert.ok(
    isInRange,
    `${key} has ${ttlMs / 1000} s to live after the warm-up. It should get between ${ttlSeconds} and ${(ttlSeconds * 12) / 10} s.`,
  );
  return ttlMs / 1000;
}

/** How many lifetimes fall in each of `parts` equal parts of the allowed range. */
function countsPerPart(lifetimes: number[], { ttlSeconds }: Options, parts: number): number[] {
  const counts = Array.from({ length: parts }, () => 0);
  const width = ttlSeconds / 5 / parts;
  for (const lifetime of lifetimes)
    counts[Math.min(Math.max(Math.floor((lifetime - ttlSeconds) / width), 0), parts - 1)]++;
  return counts;
}

function assertPaced(world: World, { gapMs }: Options): void {
  const { log } = world.db;
  for (let next = 1; next < log.length; next++) {
    const gap = log[next].sentAt - (log[next - 1].endedAt ?? Infinity);
    assert.ok(gap >= 0, `Query ${next + 1} started before query ${next} had answered.`);
    assert.ok(
      gap >= gapMs && gap <= gapMs + SLACK_MS,
      `Query ${next + 1} started ${gap} ms after query ${next} answered; gapMs is ${gapMs}.`,
    );
  }
}

/** An entry that expires while the write that would refresh it is on its way is still due. */
async function assertRefreshOutlastsExpiry(world: World, options: Options): Promise<void> {
  const row = world.anyProduct();
  const key = productKey(row.id);
  await cacheProduct(world, row, 30_000);
  let isWriteSent = false;
  world.faults.redis({
    times: 1,
    delayMs: 50,
    only: ({ isWrite, args }) => (isWriteSent = isWrite && args.flat().map(String).includes(key)),
  });

  const call = world.instance().warmUp([row.id], options);
  await world.until(() => isWriteSent || call.state !== "running");
  if (call.state === "running") {
    world.note(`${key} expires`);
    await world.redis.del(key);
  }
  await call;

  assert.ok(
    await world.redis.exists(key),
    `${key} expired just before your write reached Redis, and is not cached after the warm-up. It was still due: if a write is refused, look again.`,
  );
  await assertWarmed(world, row, call, options);
}

export default lab<typeof Answer>(__dirname, (rule) => {
  rule("every row is cached, and an id with no row is skipped", { points: 2 }, async (world) => {
    const a = world.instance();
    const options = anyOptions(world);
    const rows = anyProducts(world, 2 * options.batchSize);
    const absent = world.absentId();
    // A slow Redis shows up a call that resolves before its last writes.
    world.faults.redis({ only: ({ isWrite }) => isWrite, delayMs: world.eachOf([0, 400]) });

    const call = a.warmUp([rows[0].id, absent, ...idsOf(rows.slice(1))], options);
    await call;
    world.stop(a);

    for (const row of rows) await assertWarmed(world, row, call, options);
    assert.equal(
      await world.redis.exists(productKey(absent)),
      0,
      `There is no product ${absent}, but it has an entry.`,
    );
  });

  rule(
    "entries about to expire are refreshed, and the rest are left alone",
    { points: 2, showTimeline: true },
    async (world) => {
      const options = anyOptions(world);
      if (world.eachOf([false, true])) return assertRefreshOutlastsExpiry(world, options);
      const a = world.instance();
      const [unchanged, changed, fresh] = anyProducts(world, 3);
      // So near its end that TTL gives 0.
      await cacheProduct(world, unchanged, 400);
      await cacheProduct(world, changed, (options.aheadSeconds - 3) * 1000);
      const freshMs = (options.aheadSeconds + 3) * 1000;
      await cacheProduct(world, fresh, freshMs);
      const current = world.db.direct.updateProduct(changed.id, { price: changed.price + 1 });

      const call = a.warmUp([unchanged.id, fresh.id, changed.id], options);
      await call;

      for (const row of [unchanged, current]) await assertWarmed(world, row, call, options);
      assert.ok(
        !world.db.log.flatMap(idsAskedBy).includes(fresh.id),
        `Product ${fresh.id} was not due, but the database was asked for it.`,
      );
      const ttlMs = await world.redis.pttl(productKey(fresh.id));
      assert.ok(
        Math.abs(ttlMs + world.now - freshMs) <= 1,
        `Product ${fresh.id} was not due, but its TTL was changed.`,
      );
    },
  );

  rule(
    "rows are loaded in batches, and nothing is loaded when nothing is due",
    { points: 2 },
    async (world) => {
      const [a, b] = world.instances(2);
      const options = anyOptions(world, world.eachOf([1, world.random.int(3, 6)]));
      const ids = idsOf(anyProducts(world, 2 * options.batchSize + world.eachOf([0, 1])));

      await a.warmUp(ids, options);

      const sizes = world.db.log.map((query) => idsAskedBy(query).length);
      const batches = Math.ceil(ids.length / options.batchSize);
      assert.ok(
        sizes.length === batches && sizes.every((size) => size >= 1 && size <= options.batchSize),
        `${ids.length} ids with batchSize ${options.batchSize} make ${batches} queries. Yours asked for [${sizes.join(", ")}] ids.`,
      );
      await b.warmUp(ids, options);
      await b.warmUp([], options);
      assert.equal(world.db.queries, batches, "Nothing was due, but the database was queried.");
    },
  );

  rule("queries are gapMs apart", { points: 2 }, async (world) => {
    const a = world.instance();
    const options = anyOptions(world);
    const rows = anyProducts(world, 4 * options.batchSize);
    world.faults.query({ delayMs: world.eachOf([0, 2 * options.gapMs]) });
    // A batch with nothing due must not bring the next query forward.
    if (world.eachOf([false, true]))
      for (const row of rows.slice(options.batchSize, 2 * options.batchSize)) await cacheProduct(world, row);

    await a.warmUp(idsOf(rows), options);

    assertPaced(world, options);
    assert.ok(
      world.db.queries >= 3,
      `The due ids need at least 3 batches, but there were ${world.db.queries} queries.`,
    );
  });

  rule("lifetimes spread evenly", { points: 2 }, async (world) => {
    const options = anyOptions(world, KEYS_TO_SPREAD / 2);
    const rows = world.addProducts(KEYS_TO_SPREAD);

    const call = world.instance().warmUp(idsOf(rows), options);
    await call;

    const lifetimes = await Promise.all(rows.map((row) => assertWarmed(world, row, call, options)));
    const from = options.ttlSeconds;
    const fifth = from / 25;
    const counts = countsPerPart(lifetimes, options, 5);
    const range = { binWidth: fifth / 4, from, to: from + 5 * fifth };
    world.plot(
      histogram({
        title: `When your ${KEYS_TO_SPREAD} entries expire`,
        x: "time to live (s)",
        y: "keys",
        series: { keys: lifetimes },
        ...range,
      }),
    );
    assert.ok(
      Math.min(...counts) >= FEWEST_PER_FIFTH,
      `Each fifth of the range should get about ${KEYS_TO_SPREAD / 5} keys. They got ${counts.join(", ")}.`,
    );
    for (const query of world.db.log) {
      const batch = lifetimes.filter((_, index) => idsAskedBy(query).includes(rows[index].id));
      if (batch.length < options.batchSize) continue;
      const thirds = countsPerPart(batch, options, 3);
      assert.ok(
        Math.min(...thirds) >= FEWEST_PER_THIRD,
        `One batch should cover the whole range too. Its ${batch.length} keys fell into the thirds as ${thirds.join(", ")}.`,
      );
    }
  });

  rule("a refreshed entry is never absent, and no key lacks a TTL", { points: 1 }, async (world) => {
    const options = anyOptions(world);
    const [expiring, missing] = anyProducts(world, 2);
    await cacheProduct(world, expiring, 30_000);
    const current = world.eachOf([true, false])
      ? world.db.direct.updateProduct(expiring.id, { price: expiring.price + 1 })
      : expiring;
    requireTtlOnEveryKey(world);
    world.afterEveryStep(async () => {
      const key = productKey(expiring.id);
      assert.ok(
        await world.redis.exists(key),
        `${key} is absent after this step, so its readers would miss.`,
      );
    });

    const call = world.instance().warmUp([expiring.id, missing.id], options);
    await call;

    for (const row of [current, missing]) await assertWarmed(world, row, call, options);
  });

  rule("an old row never replaces a newer one", { points: 3 }, async (world) => {
    const a = world.instance();
    const options = anyOptions(world);
    // From 9 to 10, where comparing versions as text goes wrong. One row is stored before it and one after.
    const rows = [1, 2, 3].map(() => world.anyProduct({ version: 9 })).sort((x, y) => x.id - y.id);
    const [before, product, after] = rows;
    if (world.eachOf([false, true])) await cacheProduct(world, product, 30_000);

    const call = a.warmUp(idsOf(rows), options);
    await world.partwayThrough(call);
    world.pause(a);
    world.note("the shop writes the row, and a reader caches it");
    const current = world.db.direct.updateProduct(product.id, { price: product.price + 1 });
    // After a long stall the newer entry looks due, so its TTL says nothing about its version.
    await cacheProduct(world, current);
    await world.sleep(world.eachOf([5, 590_000]));
    world.resume(a);
    await call;
    await world.sleep(20);

    for (const row of [current, before, after])
      assertRow(await cachedProduct(world, row.id), row, `After the warm-up, ${productKey(row.id)}`);
  });

  rule("a failed query spoils only its own batch, and the call rejects", { points: 2 }, async (world) => {
    const options = anyOptions(world);
    const rows = anyProducts(world, 3 * options.batchSize);
    const failing = world.eachOf([0, 1, 2]);
    let queries = 0;
    world.faults.query({ only: () => queries++ === failing, fail: true });

    const call = world.instance().warmUp(idsOf(rows), options);
    await assertRejects(world, call, "A query failed, but warmUp resolved.");

    assert.equal(
      world.db.queries,
      3,
      `Three batches should make 3 queries even if one fails, not ${world.db.queries}.`,
    );
    const lost = idsAskedBy(world.db.log[failing]);
    for (const row of rows) if (!lost.includes(row.id)) await assertWarmed(world, row, call, options);
    assertPaced(world, options);
  });
});
