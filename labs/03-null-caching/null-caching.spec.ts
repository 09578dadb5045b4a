import {
  assert,
  assertFreshlyCached,
  assertHit,
  assertNotExtended,
  assertRejects,
  assertRow,
  assertSurvivesExpiry,
  cachedProduct,
  isRow,
  lab,
  productKey,
} from "cachelab/spec";
import type * as Answer from "./starter";

const REMEMBER_MS = 60_000;
// Time for a write to Redis that the code did not wait for, and the slack around the 60 s.
const SETTLE_MS = 50;

const newProduct = (id: number): { id: number; name: string; price: number } => ({
  id,
  name: "New teapot",
  price: 25,
});

export default lab<typeof Answer>(__dirname, (rule) => {
  rule("a row that exists is cached for 600 s", { points: 1 }, async (world) => {
    const [a, b] = world.instances(2);
    // The row's name holds this design's own mark, if it keeps one where the row would be.
    const absentId = world.absentId();
    await world.ended(a.getProduct(absentId));
    await world.sleep(SETTLE_MS);
    const mark = await world.redis.get(productKey(absentId)).catch(() => null);
    const product = world.anyProduct({ name: mark ? `${mark} and void` : "null and void" });

    const start = world.now;
    assertRow(await a.getProduct(product.id), product, "A read of an empty cache");
    await world.sleep(SETTLE_MS);

    await assertFreshlyCached(world, product, start);
    const what = `A read of a cached row named ${JSON.stringify(product.name)}`;
    await assertNotExtended(world, product.id, () =>
      assertHit(world, () => b.getProduct(product.id), product, what),
    );
    await assertSurvivesExpiry(world, b.getProduct(product.id), product);
  });

  rule(
    "an absent id costs no query for 60 s, on any instance",
    { points: 3, showTimeline: true },
    async (world) => {
      const [a, b] = world.instances(2);
      const [product, id] = [world.anyProduct(), world.absentId()];

      assertRow(await a.getProduct(id), null, "A read of an id with no row");
      await world.sleep(SETTLE_MS);
      await assertHit(world, () => b.getProduct(id), null, "A second read of the absent id");
      await world.sleepUntil(REMEMBER_MS - SETTLE_MS);
      await assertHit(world, () => a.getProduct(id), null, "A read just before the 60 s were up");

      assertRow(await b.getProduct(product.id), product, "A read of another id");

      const [nextId, queries] = [world.absentId(), world.db.queries];
      world.note("A's writes to Redis become slow");
      world.faults.redis({ on: a, only: ({ isWrite }) => isWrite, delayMs: 20 });
      for (const reader of [a, b])
        assertRow(await reader.getProduct(nextId), null, "A read of an id with no row");
      assert.ok(
        world.db.queries <= queries + 1,
        `B's read of id ${nextId} began after A's had found it absent and resolved, yet it queried too. Store the absence before you resolve.`,
      );
    },
  );

  rule("each absence is forgotten after 60 s, however often it is read", { points: 2 }, async (world) => {
    const [a, b] = world.instances(2);
    // Several, so that a random TTL cannot be right by luck.
    const [second, ...ids] = Array.from({ length: 6 }, () => world.absentId());
    const [first] = ids;
    for (const id of ids) await a.getProduct(id);
    const foundAbsentAt = world.now;

    await world.sleep(40_000);
    for (const reader of [b, a])
      await assertHit(world, () => reader.getProduct(first), null, "A read after 40 s");
    await a.getProduct(second);
    const rows = ids.map((id) => world.db.direct.createProduct(newProduct(id)));
    await world.sleepUntil(foundAbsentAt + REMEMBER_MS + SETTLE_MS);

    const reader = world.eachOf([a, b]);
    for (const row of rows) assertRow(await reader.getProduct(row.id), row, "The first read after the 60 s");
    await assertHit(world, () => reader.getProduct(second), null, "A read of an id found absent 20 s ago");
  });

  rule("a database error rejects and is not remembered", { points: 2 }, async (world) => {
    const [a, b] = world.instances(2);
    const [product, id] = [world.anyProduct(), world.absentId()];
    const repair = world.faults.query({ fail: true });

    await assertRejects(world, a.getProduct(product.id), "The query failed, but getProduct resolved.");
    await assertRejects(
      world,
      a.createProduct(newProduct(id)),
      "The insert failed, but createProduct resolved.",
    );
    repair();
    await world.sleep(SETTLE_MS);

    const reader = world.eachOf([a, b]);
    assertRow(await reader.getProduct(product.id), product, "A read after the database recovered");
    assertRow(await reader.getProduct(id), null, "A read of the product that could not be created");
  });

  rule("a read that starts after a create gives the row", { points: 2 }, async (world) => {
    const [a, b] = world.instances(2);
    const id = world.absentId();
    await Promise.all([a.getProduct(id), b.getProduct(id)]);
    await world.sleep(SETTLE_MS);

    const start = world.now;
    const [read] = await world.together(a.createProduct(newProduct(id)).then(() => b.getProduct(id)));

    const row = world.db.row(id);
    assertRow(row, { ...newProduct(id), version: 1 }, "After the create, the database");
    assertRow(read, row, "B's read after the create");
    assertRow(await a.getProduct(id), row, "A's read after the create");
    if (isRow(await cachedProduct(world, id), row!)) await assertFreshlyCached(world, row!, start);
  });

  rule("a read in the middle of a create does not hide the row", { points: 3 }, async (world) => {
    const [writer, reader] = [world.instance("writer"), world.instance("reader")];
    const id = world.absentId();
    if (world.eachOf([false, true])) await reader.getProduct(id).then(() => world.sleep(SETTLE_MS));
    world.faults.query({ only: "createProduct", delayMs: world.eachOf([0, 50]) });

    const create = writer.createProduct(newProduct(id));
    await world.partwayThrough(create);
    await world.whileStalled(writer, () => reader.getProduct(id));
    await create;

    assertRow(await reader.getProduct(id), { ...newProduct(id), version: 1 }, "A read after the create");
  });
});
