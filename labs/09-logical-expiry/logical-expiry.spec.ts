import {
  assert,
  assertHit,
  assertRejects,
  assertRow,
  lab,
  requireTtlOnEveryKey,
  type Call,
  type LabInstance,
  type LabWorld,
  type Product,
} from "cachelab/spec";
import type * as Answer from "./starter";

type World = LabWorld<typeof Answer>;
type Instance = LabInstance<typeof Answer>;
type Options = { freshMs: number; keepMs: number; lockMs: number };

const SLACK_MS = 50;

/** None is near a whole number of seconds. */
function anyOptions(world: World): Options {
  const fraction = (): number => world.random.int(30, 70) * 10;
  return { lockMs: 1000 + fraction(), freshMs: 5000 + fraction(), keepMs: 30_000 + fraction() };
}

/** Has `instance` cache a new product, and then changes its price in the database. */
async function cacheThenChange(
  world: World,
  instance: Instance,
  options: Options,
): Promise<{ id: number; old: Product; current: Product; loadedAt: number }> {
  const old = world.anyProduct();
  assertRow(await instance.getProduct(old.id, options), old, "A read of an empty cache");
  const loadedAt = world.now;
  await world.sleep(10);
  return {
    id: old.id,
    old,
    current: world.db.direct.updateProduct(old.id, { price: old.price + 1 }),
    loadedAt,
  };
}

async function assertServedAtOnce(
  world: World,
  read: Call,
  row: Product,
  what: string = "A read of a stale row",
): Promise<void> {
  assert.ok(await world.ended(read, SLACK_MS + 1), `${what} was still waiting after ${SLACK_MS} ms.`);
  assertRow(await read, row, what);
}

/** Unlike `assertHit`, also notices a query that starts just after the read. */
async function assertFresh(world: World, read: () => Call, row: Product, what: string): Promise<void> {
  const before = world.db.queries;
  await assertHit(world, read, row, what);
  await world.sleep(20);
  assert.equal(world.db.queries, before, `${what} started a refresh.`);
}

async function assertRecovers(
  world: World,
  reader: Instance,
  current: Product,
  options: Options,
  after: string,
): Promise<void> {
  await world.sleep(options.lockMs + SLACK_MS);
  await reader.getProduct(current.id, options);
  await world.sleep(SLACK_MS);
  const what = `A read lockMs after ${after} should have led to a refresh. The next read`;
  assertRow(await reader.getProduct(current.id, options), current, what);
}

export default lab<typeof Answer>(__dirname, (rule) => {
  rule("a cold read loads the row, or rejects if it cannot", { points: 1 }, async (world) => {
    const [a, b] = world.instances(2);
    const product = world.anyProduct();
    const options = anyOptions(world);
    const repair = world.faults.query({ fail: true });
    await assertRejects(
      world,
      a.getProduct(product.id, options),
      "Nothing is cached and the query failed, but the read resolved.",
    );
    repair();
    world.faults.query({ delayMs: 100 });

    const rows = await Promise.all([a, b].map((instance) => instance.getProduct(product.id, options)));

    for (const row of rows) assertRow(row, product, "A read of an empty cache");
  });

  rule("a fresh row costs no query", { points: 1 }, async (world) => {
    const [a, b] = world.instances(2);
    const options = anyOptions(world);
    world.faults.query({ times: 1, delayMs: world.eachOf([0, 400]) });
    const { id, old, loadedAt } = await cacheThenChange(world, a, options);

    await assertFresh(world, () => b.getProduct(id, options), old, "A read on another instance");
    await world.sleepUntil(loadedAt + options.freshMs - 2 * SLACK_MS);
    await assertFresh(world, () => a.getProduct(id, options), old, "A read just before freshMs");
  });

  rule(
    "a stale row is served at once, and refreshed in the background",
    { points: 3, showTimeline: true },
    async (world) => {
      const [a, b] = world.instances(2);
      const options = anyOptions(world);
      const { id, old, current, loadedAt } = await cacheThenChange(world, a, options);
      await world.sleep(options.freshMs / 2);
      await b.getProduct(id, options);
      await world.sleepUntil(loadedAt + world.eachOf([options.freshMs + SLACK_MS, options.keepMs - 1000]));
      world.faults.query({ delayMs: 300 });

      await assertServedAtOnce(world, b.getProduct(id, options), old);
      await world.until(() => world.db.log[1]?.endedAt !== undefined, 400);
      assert.ok(world.db.queries > 1, "The row is past freshMs, but reading it started no refresh.");
      const refreshedAt = world.now;

      await world.sleepUntil(refreshedAt + world.eachOf([SLACK_MS, options.freshMs - 2 * SLACK_MS]));
      await assertFresh(world, () => a.getProduct(id, options), current, "A read of the refreshed row");
      await world.sleepUntil(refreshedAt + options.keepMs - 2 * SLACK_MS);
      await assertServedAtOnce(
        world,
        b.getProduct(id, options),
        current,
        `A read ${2 * SLACK_MS} ms before the refreshed row reached keepMs`,
      );
      await world.sleep(SLACK_MS);
      assert.ok(world.db.queries > 2, "The row went stale a second time, and was not refreshed.");
    },
  );

  rule("reads during a slow refresh cause one query for each id", { points: 2 }, async (world) => {
    const instances = world.instances(3);
    const options = anyOptions(world);
    const entries = [
      await cacheThenChange(world, instances[0], options),
      await cacheThenChange(world, instances[0], options),
    ];
    await world.sleep(options.freshMs + SLACK_MS);
    const refreshMs = options.lockMs - 2 * SLACK_MS;
    world.faults.query({ delayMs: refreshMs });
    const startedAt = world.now;

    for (const [turn, share] of [0, 0.2, 0.4, 0.6, 1].entries()) {
      await world.sleepUntil(startedAt + Math.floor(share * (refreshMs - SLACK_MS)));
      const reader = instances[turn % instances.length];
      await Promise.all(
        entries.map(({ id, old }) => assertServedAtOnce(world, reader.getProduct(id, options), old)),
      );
    }
    await world.sleep(2 * SLACK_MS);

    const refreshes = world.db.queries - entries.length;
    assert.equal(
      refreshes,
      entries.length,
      `Two stale products were refreshed with ${refreshes} queries, not 2.`,
    );
  });

  rule(
    "stale reads cause one query, however their steps interleave",
    { points: 2, schedules: 20, random: 5 },
    async (world) => {
      const [a, b] = world.instances(2);
      const options = anyOptions(world);
      const { id } = await cacheThenChange(world, a, options);
      await world.sleep(options.freshMs + SLACK_MS);

      const read = a.getProduct(id, options);
      if (world.eachOf([true, false])) {
        await world.partwayThrough(read);
        await world.whileStalled(a, () => b.getProduct(id, options));
      } else await world.together(read, b.getProduct(id, options), world.sleep(5));
      await read;
      await world.sleep(SLACK_MS);

      const refreshes = world.db.queries - 1;
      assert.equal(refreshes, 1, `Two reads of a stale row caused ${refreshes} queries.`);
    },
  );

  rule("a failed refresh harms no reader, and is tried again", { points: 2 }, async (world) => {
    const [a, b] = world.instances(2);
    const options = anyOptions(world);
    const { id, old, current } = await cacheThenChange(world, a, options);
    await world.sleep(options.freshMs + SLACK_MS);
    const repair = world.faults.query({ delayMs: 20, fail: true });

    for (const reader of [a, b]) {
      await assertServedAtOnce(world, reader.getProduct(id, options), old);
      await world.sleep(SLACK_MS);
    }
    repair();

    await assertRecovers(world, world.eachOf([a, b]), current, options, "the failure");
  });

  rule("after a crash at any step, another instance refreshes", { points: 2 }, async (world) => {
    const [a, b] = world.instances(2);
    const options = anyOptions(world);
    const { id, current } = await cacheThenChange(world, b, options);
    await world.sleep(options.freshMs + SLACK_MS);

    // The refresh outlives the call, so the steps are counted here.
    a.getProduct(id, options);
    const steps = world.eachOf([1, 2, 3, 4, 5, 6, 7, 8]);
    await world.until(() => world.steps(a).length >= steps, SLACK_MS);
    world.crash(a);

    await assertRecovers(world, b, current, options, "the crash");
  });

  rule("no row outlives keepMs, and every key has a TTL", { points: 2 }, async (world) => {
    const [a, b] = world.instances(2);
    const options = anyOptions(world);
    requireTtlOnEveryKey(world);
    const { id, current, loadedAt } = await cacheThenChange(world, a, options);
    const history = world.eachOf(["unread", "refreshes fail", "refreshed"]);
    world.faults.query({ fail: history === "refreshes fail" });
    let rowLoadedAt = loadedAt;
    let newest = current;
    if (history !== "unread") {
      await world.sleep(options.keepMs / 2);
      await a.getProduct(id, options);
      await world.sleep(SLACK_MS);
    }
    if (history === "refreshed") {
      rowLoadedAt = world.db.log.at(-1)?.endedAt ?? world.now;
      newest = world.db.direct.updateProduct(id, { price: current.price + 1 });
    }

    await world.sleepUntil(rowLoadedAt + options.keepMs + SLACK_MS);

    // With the database still failing, there is nothing that a read may give.
    const read = world.eachOf([b, a]).getProduct(id, options);
    if (history === "refreshes fail")
      await assertRejects(world, read, "A read gave a row that is older than keepMs.");
    else assertRow(await read, newest, "A read after keepMs");
  });
});
