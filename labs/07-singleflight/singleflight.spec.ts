import {
  assert,
  assertFreshlyCached,
  assertHit,
  assertNotExtended,
  assertRejects,
  assertRow,
  lab,
  type Call,
  type LabWorld,
} from "cachelab/spec";
import type * as Answer from "./starter";

type World = LabWorld<typeof Answer>;

function assertOneQuery(world: World, reads: number): void {
  const { queries } = world.db;
  assert.equal(queries, 1, `${reads} overlapping reads on one instance caused ${queries} queries.`);
}

export default lab<typeof Answer>(__dirname, (rule) => {
  rule("a miss loads the row and caches it, and a hit costs no query", { points: 1 }, async (world) => {
    const [a, b] = world.instances(2);
    const product = world.anyProduct();

    assertRow(await a.getProduct(product.id), product, "A read of an empty cache");
    await world.sleep(20);

    await assertFreshlyCached(world, product, 0);
    await assertNotExtended(world, product.id, () =>
      assertHit(world, () => b.getProduct(product.id), product, "A read of a cached row"),
    );
  });

  rule("reads that start together cause one query", { points: 2, showTimeline: true }, async (world) => {
    const a = world.instance();
    const product = world.eachOf([true, false]) ? world.anyProduct() : null;
    const id = product?.id ?? world.absentId();
    world.db.splitReplies();
    world.faults.query({ replyDelayMs: 40 });

    const rows = await world.together(a.getProduct(id), a.getProduct(id), a.getProduct(id));

    assertOneQuery(world, rows.length);
    for (const row of rows) assertRow(row, product, "One of the reads");
  });

  rule("reads that arrive at any moment of a load cause one query", { points: 2 }, async (world) => {
    const a = world.instance();
    const product = world.eachOf([true, false]) ? world.anyProduct() : null;
    const id = product?.id ?? world.absentId();
    world.faults.query({ replyDelayMs: world.random.int(4, 8) });
    world.faults.redis({ replyDelayMs: world.eachOf([0, 3]) });

    // Absence need not be cached, so for an id with no row the reads stop when the first one ends.
    const reads: Call[] = [];
    do {
      reads.push(a.getProduct(id));
      await world.sleep(1);
    } while (reads.length < 25 && (product || reads[0].state === "running"));
    await world.ended(reads);

    assertOneQuery(world, reads.length);
    for (const read of reads) assertRow(await read, product, `The read that began at ${read.startedAt} ms`);
  });

  rule("different ids do not share a load or wait for each other", { points: 1 }, async (world) => {
    const a = world.instance();
    const [slow, other] = [world.anyProduct(), world.anyProduct()];
    world.faults.query({ times: 1, delayMs: 1000 });
    const slowReads = [a.getProduct(slow.id)];
    await world.sleep(50);

    const read = a.getProduct(other.id);

    assertRow(await read, other, `The read of product ${other.id}`);
    assert.ok(read.ms <= 100, `Product ${other.id} had to wait ${read.ms} ms for product ${slow.id}.`);
    await a.updateProduct(other.id, { price: other.price + 1 });
    slowReads.push(a.getProduct(slow.id));
    for (const slowRead of slowReads) assertRow(await slowRead, slow, `A read of product ${slow.id}`);
    assert.equal(
      world.db.queries,
      2,
      `Reading and updating product ${other.id} stopped later reads of ${slow.id} from sharing its load.`,
    );
  });

  rule("a failure is shared, and then forgotten", { points: 2 }, async (world) => {
    const a = world.instance();
    const product = world.anyProduct();
    const repair = world.faults.query({ delayMs: 60, fail: true });
    const reads = [a.getProduct(product.id)];
    if (world.eachOf([true, false])) {
      await world.sleep(20);
      reads.push(a.getProduct(product.id), a.getProduct(product.id));
    }

    for (const read of reads) await assertRejects(world, read, "The query failed, but a read resolved.");
    assertOneQuery(world, reads.length);
    repair();

    const next = a.getProduct(product.id);
    await world.ended(next);
    assert.ok(world.db.queries > 1, "The database works again, but the next read did not query it.");
    assertRow(await next, product, "The next read");
  });

  rule("a read after an update on another instance gives the new row", { points: 1 }, async (world) => {
    const [a, b] = world.instances(2);
    const product = world.anyProduct();
    if (world.eachOf([false, true])) await b.getProduct(product.id);
    await Promise.all([a.getProduct(product.id), a.getProduct(product.id)]);
    await world.sleep(5);
    world.faults.redis({ on: b, delayMs: 20 });

    await b.updateProduct(product.id, { price: product.price + 1 });

    assert.equal(world.db.row(product.id)?.price, product.price + 1, "updateProduct did not write the row.");
    assertRow(await a.getProduct(product.id), world.db.row(product.id), "A read after B's update");
  });

  rule("a missing row is not remembered for ever", { points: 1 }, async (world) => {
    const a = world.instance();
    const id = world.absentId();
    assertRow(await a.getProduct(id), null, "A read of an id with no row");

    const product = world.anyProduct({ id });
    await world.sleep(601_000);

    assertRow(await a.getProduct(id), product, "A read 601 s after the row was created");
  });

  rule("a read after an update on the same instance gives the new row", { points: 3 }, async (world) => {
    const a = world.instance();
    const product = world.anyProduct();
    // The old row comes back at each moment of the update, or long after it. Or the write is the slow one.
    const [replyMs, writeMs] = world.eachOf([
      ...[100, 0, 1, 2, 3, 4, 5, 6, 7, 8].map((ms) => [ms, 2]),
      [100, 30],
      [0, 30],
    ]);
    world.faults.query({ only: ({ isWrite }) => !isWrite, times: 1, replyDelayMs: replyMs });
    world.faults.query({ only: "updateProduct", delayMs: writeMs });
    world.faults.redis({ only: ({ isWrite }) => isWrite, replyDelayMs: 2 });
    const readsFirst = world.eachOf([true, false]);

    const earlier = readsFirst ? [a.getProduct(product.id)] : [];
    await world.sleep(2);
    const update = a.updateProduct(product.id, { price: product.price + 1 });
    await world.sleep(1);
    if (!readsFirst) earlier.push(a.getProduct(product.id));
    await update;

    const current = { ...product, price: product.price + 1, version: product.version + 1 };
    if (world.eachOf([true, false]))
      assertRow(await a.getProduct(product.id), current, "A read just after the update");
    await Promise.all(earlier);
    await world.sleep(10);
    assertRow(await a.getProduct(product.id), current, "A read after the update and the older load");
  });

  rule("reads after an update share one new load", { points: 2 }, async (world) => {
    const a = world.instance();
    const product = world.anyProduct();
    const olderFails = world.eachOf([false, true]);
    world.faults.query({ only: ({ isWrite }) => !isWrite, times: 1, replyDelayMs: 100, fail: olderFails });
    world.faults.query({ only: ({ isWrite }) => !isWrite, replyDelayMs: 300 });
    const older = a.getProduct(product.id);
    await world.sleep(20);
    const update = a.updateProduct(product.id, { price: product.price + 1 });
    await world.ended(update);
    assert.ok(
      !olderFails || update.state !== "rejected",
      "An older load failed, and the update rejected too. It may wait for that load, but must not share its error.",
    );
    await update;

    const reads = [a.getProduct(product.id)];
    await world.ended(older, 200);
    await world.sleep(10);
    reads.push(a.getProduct(product.id));

    for (const read of reads) assertRow(await read, world.db.row(product.id), "A read after the update");
    assert.ok(
      world.db.queries <= 2,
      `There were ${world.db.queries} queries: one before the update and one after it would do.`,
    );
  });
});
