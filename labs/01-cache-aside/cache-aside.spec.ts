import {
  assert,
  assertExpiresIfCached,
  assertFreshlyCached,
  assertSurvivesExpiry,
  assertHit,
  assertNotExtended,
  assertRejects,
  assertRow,
  lab,
  productKey,
} from "cachelab/spec";
import type * as Answer from "./starter";

// Time for a fill that the code did not wait for.
const SETTLE_MS = 20;

export default lab<typeof Answer>(__dirname, (rule) => {
  rule("a miss loads the row and caches it for 600 s", { points: 2 }, async (world) => {
    const a = world.instance();

    for (const product of [world.anyProduct(), world.anyProduct()]) {
      const start = world.now;
      assertRow(await a.getProduct(product.id), product, "A read of an empty cache");
      await world.sleep(SETTLE_MS);
      await assertFreshlyCached(world, product, start);
    }

    const product = world.anyProduct();
    await a.getProduct(product.id);
    await world.sleep(SETTLE_MS);
    await assertSurvivesExpiry(world, a.getProduct(product.id), product);
  });

  rule("a hit costs no query and does not extend the entry", { points: 2 }, async (world) => {
    const [a, b] = world.instances(2);
    const product = world.anyProduct();
    await a.getProduct(product.id);
    await world.sleep(200_000);

    for (const reader of [b, a]) {
      await assertHit(world, () => reader.getProduct(product.id), product, "A read of a cached row");
    }
    await world.sleep(SETTLE_MS);
    const ttlMs = await world.redis.pttl(productKey(product.id));
    assert.ok(
      ttlMs > 0 && ttlMs <= 400_000,
      "A hit changed the entry's TTL, so a popular row might never be refreshed.",
    );

    const current = world.db.direct.updateProduct(product.id, { price: product.price + 1 });
    await world.sleep(ttlMs + 1);
    assertRow(await a.getProduct(product.id), current, "A read after the entry expired");

    await world.sleep(SETTLE_MS);
    await assertNotExtended(world, product.id, () => b.getProduct(product.id));
  });

  rule("a missing row gives null", { points: 1 }, async (world) => {
    const [a, b] = world.instances(2);
    const [product, absentId] = [world.anyProduct(), world.absentId()];

    for (const reader of [a, a, b])
      assertRow(await reader.getProduct(absentId), null, "A read of an id with no row");
    assertRow(await a.getProduct(product.id), product, "A read of another id");
  });

  rule(
    "a read that starts after an update gives the new row",
    { points: 2, showTimeline: true },
    async (world) => {
      const [a, b] = world.instances(2);
      const product = world.anyProduct();
      const changes = world.eachOf([{ price: product.price + 5 }, { name: "Renamed" }, { price: 0 }]);
      await Promise.all([a.getProduct(product.id), b.getProduct(product.id)]);
      await world.sleep(SETTLE_MS);

      const [read] = await world.together(
        a.updateProduct(product.id, changes).then(() => b.getProduct(product.id)),
      );

      const current = world.db.row(product.id)!;
      assertRow(
        current,
        { ...product, ...changes, version: current.version },
        "After the update, the database",
      );
      assertRow(read, current, "B's read after the update");
      assertRow(await a.getProduct(product.id), current, "A's read after the update");
      await assertExpiresIfCached(world, product.id);
    },
  );

  rule("a read in the middle of an update leaves no old row behind", { points: 3 }, async (world) => {
    const [writer, reader] = [world.instance("writer"), world.instance("reader")];
    const product = world.anyProduct();
    if (world.eachOf([false, true])) await reader.getProduct(product.id).then(() => world.sleep(SETTLE_MS));
    world.faults.query({ only: "updateProduct", delayMs: world.eachOf([0, 50]) });

    const update = writer.updateProduct(product.id, { price: product.price + 5 });
    await world.partwayThrough(update);
    await world.whileStalled(writer, () => reader.getProduct(product.id));
    await update;

    assert.equal(
      world.db.row(product.id)!.price,
      product.price + 5,
      "The update did not reach the database.",
    );
    assertRow(await reader.getProduct(product.id), world.db.row(product.id), "A read after the update");
  });

  rule("overlapping updates leave the newest row", { points: 3 }, async (world) => {
    const [a, b] = world.instances(2);
    const product = world.anyProduct();
    await a.getProduct(product.id);
    await world.sleep(SETTLE_MS);
    world.db.splitReplies();

    await world.together(
      a.updateProduct(product.id, { price: product.price + 1 }),
      b.updateProduct(product.id, { price: product.price + 2 }),
    );

    assert.ok(
      world.db.row(product.id)!.version >= product.version + 2,
      "An update did not reach the database.",
    );
    assertRow(await a.getProduct(product.id), world.db.row(product.id), "A read after both updates");
  });

  rule("a failed write rejects, and reads still give the old row", { points: 2 }, async (world) => {
    const [writer, reader] = [world.instance("writer"), world.instance("reader")];
    const product = world.anyProduct();
    if (world.eachOf([true, false])) await reader.getProduct(product.id).then(() => world.sleep(SETTLE_MS));
    world.faults.query({ only: "updateProduct", fail: true });

    const update = writer.updateProduct(product.id, { price: product.price + 5 });
    await world.partwayThrough(update);
    const readMeanwhile = await world.whileStalled(writer, () => reader.getProduct(product.id));

    await assertRejects(world, update, "The write failed, but updateProduct resolved as if it had worked.");
    assertRow(readMeanwhile, product, "A read during the failing update");
    for (const each of [reader, writer])
      assertRow(await each.getProduct(product.id), product, "A read after the failed update");
  });
});
