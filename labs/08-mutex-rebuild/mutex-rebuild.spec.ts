import {
  assert,
  assertFreshlyCached,
  assertHit,
  assertNotExtended,
  assertRejects,
  assertRow,
  assertSurvivesExpiry,
  cachedProduct,
  cacheProduct,
  isRow,
  lab,
  productKey,
  type LabWorld,
  type Query,
} from "cachelab/spec";
import type * as Answer from "./starter";

type World = LabWorld<typeof Answer>;
type Options = { lockMs: number; waitMs: number };

const SLACK_MS = 200;

/** Never a whole number of seconds, and with time to wait out a lock. */
function optionsAround(world: World, lockMs: number): Options {
  return { lockMs: lockMs + world.random.int(0, 10) * 10, waitMs: 4 * lockMs };
}

/** An update elsewhere in the shop can delete the entry at any time. */
async function evict(world: World, id: number): Promise<void> {
  if (isRow(await cachedProduct(world, id), world.db.row(id)!)) await world.redis.del(productKey(id));
}

/** While `holder` is still loading, a new caller must wait. If it queries, the holder's lock is gone. */
async function assertStillLocked(
  world: World,
  id: number,
  options: Options,
  holder: Query | undefined,
): Promise<void> {
  await evict(world, id);
  const read = world.instance("C").getProduct(id, options);
  await world.until(() => read.state !== "running" || holder?.endedAt !== undefined, 100);
  const intruder = world.db.log.find(({ instance }) => instance === "C");
  const overlaps = holder && intruder && intruder.sentAt < (holder.endedAt ?? Infinity);
  assert.ok(
    !overlaps,
    `${holder?.instance} and C are both loading product ${id}: the first holder freed a lock that it no longer owned.`,
  );
  assertRow(await read, world.db.row(id), "C's read");
}

export default lab<typeof Answer>(__dirname, (rule) => {
  rule("a miss loads the row and caches it, and a hit costs no query", { points: 1 }, async (world) => {
    const [a, b] = world.instances(2);
    const product = world.anyProduct();
    const options = optionsAround(world, 1200);

    assertRow(await a.getProduct(product.id, options), product, "A read of an empty cache");
    await world.sleep(20);

    await assertFreshlyCached(world, product, 0);
    await assertNotExtended(world, product.id, () =>
      assertHit(world, () => b.getProduct(product.id, options), product, "A read of a cached row"),
    );
    await assertSurvivesExpiry(world, b.getProduct(product.id, options), product);

    const current = world.db.direct.updateProduct(product.id, { price: product.price + 1 });
    await world.sleep(601_000);
    assertRow(await a.getProduct(product.id, options), current, "A read after the 600 s");
  });

  rule(
    "callers cause one query, however their steps interleave",
    { points: 3, schedules: 60, showTimeline: true },
    async (world) => {
      const [a, b] = world.instances(2);
      const product = world.anyProduct();
      const options = optionsAround(world, 1200);

      const rows = await world.together(a.getProduct(product.id, options), b.getProduct(product.id, options));

      assert.equal(
        world.db.queries,
        1,
        `Two callers caused ${world.db.queries} queries for product ${product.id}.`,
      );
      for (const row of rows) assertRow(row, product, "A caller");
    },
  );

  rule(
    "during a slow rebuild everyone waits, and has the row within 200 ms of the fill",
    { points: 2 },
    async (world) => {
      const [a, b, c] = world.instances(3);
      const product = world.anyProduct();
      const options = optionsAround(world, 2300);
      const [queryMs, endsAfterLook] = world.eachOf([
        [options.lockMs - 50, false],
        [300, true],
        [1600, true],
      ]);
      world.faults.query({ delayMs: queryMs });
      let filledAt = Infinity;
      world.afterEveryStep(async () => {
        const hasLoaded = world.db.log[0]?.endedAt !== undefined;
        if (hasLoaded && world.now < filledAt && isRow(await cachedProduct(world, product.id), product))
          filledAt = world.now;
      });

      // Arrivals are staggered, so that no slow poll can be lucky for all of them.
      const reads = [];
      for (const caller of [a, b, c, a]) {
        reads.push(caller.getProduct(product.id, options));
        await world.sleep(70);
      }
      if (endsAfterLook) {
        // The worst moment for a waiter that polls: the fill comes just after it has looked.
        await world.sleepUntil(queryMs - 10);
        world.hold(a);
        await world.sleep(20);
        const looks = world.steps(b).length;
        await world.until(() => world.steps(b).length > looks, 400);
        world.resume(a);
      }
      await Promise.all(reads);

      assert.equal(
        world.db.queries,
        1,
        `The rebuild took less than lockMs, yet there were ${world.db.queries} queries.`,
      );
      for (const { value, instance, endedAt } of reads) {
        assertRow(value, product, `A caller on ${instance}`);
        assert.ok(
          endedAt - filledAt <= SLACK_MS,
          `A caller on ${instance} got the row ${endedAt - filledAt} ms after the fill.`,
        );
      }
    },
  );

  rule("different ids do not wait for each other", { points: 1 }, async (world) => {
    const [a, b] = world.instances(2);
    const slow = world.anyProduct();
    const other = world.anyProduct({ id: slow.id + world.eachOf([1, 64_000]) });
    const options = optionsAround(world, 1200);
    world.faults.query({ times: 1, delayMs: 1000 });
    const slowRead = a.getProduct(slow.id, options);
    await world.sleep(50);

    const read = world.eachOf([b, a]).getProduct(other.id, options);

    assertRow(await read, other, `The read of product ${other.id}`);
    assert.ok(
      read.ms <= SLACK_MS,
      `Product ${other.id} had to wait ${read.ms} ms for the rebuild of product ${slow.id}.`,
    );
    assertRow(await slowRead, slow, `The read of product ${slow.id}`);
  });

  rule(
    "if the holder crashes, another caller takes over within lockMs + 200 ms",
    { points: 2 },
    async (world) => {
      const [a, b, c] = world.instances(3);
      const product = world.anyProduct();
      const options = optionsAround(world, 300);
      for (const heir of [b, c]) world.faults.query({ on: heir, delayMs: 120 });
      await world.partwayThrough(a.getProduct(product.id, options));
      world.crash(a);
      const crashedAt = world.now;
      await world.sleep(world.eachOf([0, options.lockMs - 20]));

      const reads = [b, c].map((heir) => heir.getProduct(product.id, options));
      const laterQueries = (): number => world.db.log.filter(({ instance }) => instance !== "A").length;
      const hasTakenOver = (): boolean =>
        laterQueries() > 0 || reads.some(({ state }) => state === "resolved");
      await world.until(hasTakenOver, crashedAt + options.lockMs + SLACK_MS - world.now);

      for (const read of reads) if (read.state === "rejected") await read;
      assert.ok(
        hasTakenOver(),
        `${options.lockMs + SLACK_MS} ms after A crashed, nobody has the row or has begun to load it.`,
      );
      for (const read of reads) assertRow(await read, product, `${read.instance}'s read`);
      assert.ok(laterQueries() <= 1, "After A crashed, B and C both queried. Only one may take over.");
      await world.sleep(20);
      await assertFreshlyCached(world, product, 0);
    },
  );

  rule("a slow holder leaves its successor's lock alone", { points: 2 }, async (world) => {
    const [a, b] = world.instances(2);
    const product = world.anyProduct();
    const options = optionsAround(world, 700);
    world.faults.query({ times: 1, delayMs: options.lockMs + 300, fail: world.eachOf([true, false]) });
    world.faults.query({ times: 1, delayMs: options.lockMs - 100 });

    a.getProduct(product.id, options);
    const gapMs = world.eachOf([options.lockMs + 50, 0]);
    if (gapMs > 0) await world.sleep(gapMs);
    world.eachOf([b, a]).getProduct(product.id, options);
    await world.until(() => world.db.log[0]?.endedAt !== undefined, options.waitMs);
    // A design that renews its lock or shares the load has no successor, and so nothing to break.
    const successor = world.db.log[1];
    await world.sleep(20);

    await assertStillLocked(world, product.id, options, successor);
  });

  rule("a holder that stalls at any step leaves its successor's lock alone", { points: 2 }, async (world) => {
    const [a, b] = world.instances(2);
    const product = world.anyProduct();
    const options = optionsAround(world, 400);
    const path = world.eachOf(["query fails", "query works", "filled meanwhile", "beside another call"]);
    world.faults.query({ on: a, fail: path === "query fails" });
    world.faults.query({ on: b, delayMs: options.lockMs - 100 });
    const successor = (): Query | undefined => world.db.log.find(({ instance }) => instance === "B");

    // Two calls share a connection, so one's EXEC or UNWATCH ends the other's WATCH.
    if (path === "beside another call") a.getProduct(world.anyProduct().id, options);
    const read = a.getProduct(product.id, options);
    if (path === "filled meanwhile") {
      await world.until(() => world.steps(a).length > 0, SLACK_MS);
      await cacheProduct(world, product);
    }
    await world.partwayThrough(read);
    world.pause(a);
    await world.sleep(options.lockMs + 50);
    await evict(world, product.id);
    b.getProduct(product.id, options);
    await world.until(() => successor() !== undefined, SLACK_MS);
    world.resume(a);
    await world.sleep(20);

    await assertStillLocked(world, product.id, options, successor());
  });

  rule("a failed query rejects and frees the lock at once", { points: 1 }, async (world) => {
    const [a, b] = world.instances(2);
    const product = world.anyProduct();
    const options = optionsAround(world, 1200);
    const repair = world.faults.query({ fail: true });

    const failing = a.getProduct(product.id, options);
    await assertRejects(world, failing, "The query failed, but getProduct resolved.");
    assert.ok(
      failing.ms <= SLACK_MS,
      `The query failed at once, but getProduct took ${failing.ms} ms to reject.`,
    );
    repair();

    const read = world.eachOf([b, a]).getProduct(product.id, options);
    assertRow(await read, product, "The next read");
    assert.ok(read.ms <= SLACK_MS, `The next caller waited ${read.ms} ms for a lock that nobody was using.`);
  });

  rule(
    "each waiter rejects once its own waitMs has run out, without querying",
    { points: 2 },
    async (world) => {
      const [a, b] = world.instances(2);
      const product = world.anyProduct();
      const { lockMs } = optionsAround(world, 7300);
      const waitMs = world.random.int(30, 50) * 10;
      // Long enough for a wait that counts its sleeps, and forgets its round trips, to overrun.
      const longWaitMs = 6000 + waitMs + 77;
      world.faults.query({ times: 1, delayMs: 7200 });
      const holder = a.getProduct(product.id, { lockMs, waitMs });

      // The later two may share a load with an earlier call on their instance.
      const waiters = [];
      for (const [caller, ownWaitMs] of [
        [b, waitMs],
        [a, waitMs],
        [b, longWaitMs],
      ] as const) {
        await world.sleep(60);
        waiters.push({ ownWaitMs, read: caller.getProduct(product.id, { lockMs, waitMs: ownWaitMs }) });
      }

      for (const { read, ownWaitMs } of waiters) {
        const who = `The caller that began on ${read.instance} at ${read.startedAt} ms, with waitMs ${ownWaitMs},`;
        await world.ended(read, read.startedAt + ownWaitMs + SLACK_MS + 1 - world.now);
        if (world.db.queries === 0) await holder;
        assert.equal(
          world.db.queries,
          1,
          "A waiter queried the database while another caller held the lock.",
        );
        assert.ok(read.ms <= ownWaitMs + SLACK_MS, `${who} was still waiting ${SLACK_MS} ms past its limit.`);
        assert.equal(read.state, "rejected", `${who} resolved without the row; it should reject.`);
        assert.ok(read.ms >= ownWaitMs, `${who} gave up after only ${read.ms} ms.`);
      }
      await world.ended(holder);
      assert.ok(
        holder.state !== "rejected" || holder.ms > waitMs + SLACK_MS,
        `The holder rejected after ${holder.ms} ms, with its query still running. waitMs does not apply to it.`,
      );
      assertRow(await holder, product, "The holder, to which waitMs does not apply,");
    },
  );

  rule("a waiter takes at most one step per 2 ms", { points: 1 }, async (world) => {
    const [a, b] = world.instances(2);
    const product = world.anyProduct();
    const options = optionsAround(world, 1200);
    const waitedMs = 1000;
    world.faults.query({ times: 1, delayMs: waitedMs + 100 });
    a.getProduct(product.id, options);
    await world.sleep(50);

    const read = b.getProduct(product.id, options);
    await world.sleep(waitedMs);

    // A few more are allowed for the first look and the first try at the lock.
    const steps = world.steps(b).length;
    assert.ok(
      steps <= waitedMs / 2 + 10,
      `B sent ${steps} commands in ${waitedMs} ms of waiting. Sleep between tries.`,
    );
    assertRow(await read, product, "B's read");
    assert.equal(world.db.queries, 1, "B did not wait for A's rebuild.");
  });
});
