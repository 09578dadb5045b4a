import { assert, assertHit, assertRow, lab, requireTtlOnEveryKey, type LabWorld } from "cachelab/spec";
import { SETTLE_MS, Shelf } from "./shelf";
import type * as Answer from "./starter";

type World = LabWorld<typeof Answer>;

const SLOW_QUERY_MS = 300;

async function longestTtl(world: World): Promise<number> {
  const keys = await world.redis.keys("*");
  return Math.max(0, ...(await Promise.all(keys.map((key) => world.redis.pttl(key)))));
}

async function outliveEveryTtl(world: World): Promise<void> {
  await world.sleep((await longestTtl(world)) + 1000);
}

export default lab<typeof Answer>(__dirname, (rule) => {
  rule("once a read has loaded the row, reads cost no query for 60 s", { points: 2 }, async (world) => {
    const [a, b] = world.instances(2);
    const [shelf, other] = [new Shelf(world), world.anyProduct()];
    if (world.eachOf([false, true])) {
      await shelf.read(a);
      await shelf.update(b);
    }
    await shelf.read(a);
    const loadedAt = world.now;
    await shelf.settle();

    const row = world.db.row(shelf.id);
    await assertHit(world, () => b.getProduct(shelf.id), row, "A read just after the row was loaded");
    const lift = world.faults.query({ only: "getProduct", times: 1, delayMs: SLOW_QUERY_MS });
    assertRow(await b.getProduct(other.id), other, "A read of another id");
    lift();
    await shelf.settle();
    await assertHit(
      world,
      () => a.getProduct(other.id),
      other,
      `A load whose query took ${SLOW_QUERY_MS} ms, with nothing else running, was not cached: the next read`,
    );
    await world.sleepUntil(loadedAt + 59_900);
    await assertHit(world, () => a.getProduct(shelf.id), row, "A read just before the 60 s were up");

    // A load must get its 60 s even if it finds an older key that is about to expire.
    await world.sleep((await longestTtl(world)) - 30_000);
    const queries = world.db.queries;
    await shelf.read(a);
    if (world.db.queries === queries) return;
    await world.sleep(59_900);
    await assertHit(
      world,
      () => b.getProduct(shelf.id),
      row,
      "A read less than 60 s after the row was loaded again",
    );
  });

  rule("no order of a read and an update leaves an old row", { points: 3, schedules: 60 }, async (world) => {
    const [reader, writer, later] = ["reader", "writer", "later"].map((name) => world.instance(name));
    const shelf = new Shelf(world);
    if (world.eachOf([false, true])) await shelf.read(later).then(() => shelf.settle());

    await world.together(
      shelf.read(reader),
      shelf.update(writer).then(() => shelf.read(later)),
    );

    await shelf.readLast(reader);
  });

  rule(
    "a reader that stalls, past every TTL too, cannot cache an old row",
    { points: 3, showTimeline: true },
    async (world) => {
      const [reader, writer, later] = ["reader", "writer", "later"].map((name) => world.instance(name));
      const shelf = new Shelf(world);
      const longStall = world.eachOf(["none", "after the update", "between two updates"]);
      if (longStall === "between two updates") await shelf.update(writer);

      await world.partwayThrough(shelf.read(reader));
      world.pause(reader);
      if (longStall === "between two updates") await outliveEveryTtl(world);
      await shelf.update(writer);
      if (longStall === "after the update") await outliveEveryTtl(world);
      world.resume(reader);

      await shelf.readLast(later);
    },
  );

  rule(
    "a stalled reader cannot fill on the strength of a newer reader's permission",
    { points: 2 },
    async (world) => {
      const [first, second, writer, later] = ["first", "second", "writer", "later"].map((name) =>
        world.instance(name),
      );
      const shelf = new Shelf(world);

      // Both begin, and may hear of their miss, in the same millisecond, so a clock cannot tell them apart.
      const [firstRead, secondRead] = [shelf.read(first), shelf.read(second)];
      if (world.eachOf([false, true])) await world.until(() => world.steps(second).length > 0, SETTLE_MS);
      world.hold(second);
      await world.partwayThrough(firstRead);
      world.pause(first);
      await shelf.update(writer);
      if (world.eachOf([false, true])) await outliveEveryTtl(world);
      world.resume(second);
      await world.partwayThrough(secondRead);

      await world.whileStalled(
        second,
        async () => {
          world.resume(first);
          await world.ended(firstRead, SETTLE_MS);
          await shelf.read(later);
        },
        2 * SETTLE_MS,
      );
      await shelf.settle();
    },
  );

  rule(
    "a slow read does not pass its old row to later reads on its instance",
    { points: 2 },
    async (world) => {
      const [reader, writer, later] = ["reader", "writer", "later"].map((name) => world.instance(name));
      const shelf = new Shelf(world);
      // The second read ends after the first, or before it.
      world.faults.query({ only: "getProduct", times: 1, replyDelayMs: 100 });
      world.faults.query({ only: "getProduct", times: 1, replyDelayMs: world.eachOf([200, 0]) });

      shelf.read(reader);
      await world.sleep(20);
      await shelf.update(world.eachOf([writer, reader]));
      shelf.read(reader);
      await world.sleepUntil(150);
      shelf.read(later);

      await shelf.readLast(later);
    },
  );

  rule("a writer that stalls, past every TTL too, leaves no old row", { points: 2 }, async (world) => {
    const [writer, other] = [world.instance("writer"), world.instance("other")];
    const shelf = new Shelf(world);
    await shelf.read(other);
    const meanwhile = world.eachOf(["read", "update", "update and read"]);
    const longStall = world.eachOf(["none", "before", "after"]);

    await world.partwayThrough(shelf.update(writer));
    world.pause(writer);
    if (longStall === "before") await outliveEveryTtl(world);
    // These may be waiting for the writer, which the rules allow.
    if (meanwhile !== "read") await world.ended(shelf.update(other), 200);
    if (meanwhile !== "update") await world.ended(shelf.read(other), 200);
    await world.sleep(SETTLE_MS);
    if (longStall === "after") await outliveEveryTtl(world);
    world.resume(writer);

    await shelf.readLast(other);
  });

  rule("updates never wait for readers", { points: 1 }, async (world) => {
    const [reader, writer] = [world.instance("reader"), world.instance("writer")];
    const shelf = new Shelf(world);
    const alone = shelf.update(writer);
    await alone;
    await outliveEveryTtl(world);

    const isSameInstance = world.eachOf([false, true]);
    if (isSameInstance) world.faults.query({ only: "getProduct", times: 1, replyDelayMs: 1000 });
    const read = reader.getProduct(shelf.id);
    if (isSameInstance) await world.sleep(20);
    else await world.partwayThrough(read).then(() => world.pause(reader));

    const isPrompt = await world.ended(shelf.update(isSameInstance ? reader : writer), alone.ms + 50);
    assert.ok(
      isPrompt,
      `An update takes ${alone.ms} ms alone, but this one is still waiting for the reader.`,
    );
    world.resume(reader);
    await Promise.all([read, shelf.settle()]);
  });

  rule("a crashed reader keeps the row out of the cache for at most 10 s", { points: 2 }, async (world) => {
    const [a, b, c] = world.instances(3);
    const shelf = new Shelf(world);
    await world.partwayThrough(a.getProduct(shelf.id));
    world.crash(a);
    const deadline = world.now + 10_000;

    // Reads in the meantime must still give a row, and must not prolong the outage.
    const gapMs = world.eachOf([10_000, 1400]);
    while (world.now + gapMs < deadline) await world.sleep(gapMs).then(() => shelf.read(b));
    await world.sleepUntil(deadline + SETTLE_MS);
    const read = shelf.read(b);
    assert.ok(
      await world.ended(read, 200),
      "10 s after the crash, a read is still waiting for the crashed reader.",
    );
    await shelf.settle();

    await assertHit(
      world,
      () => c.getProduct(shelf.id),
      world.db.row(shelf.id),
      "10 s after the crash, a second read",
    );
  });

  rule("every key has a TTL after every step", { points: 1 }, async (world) => {
    const [reader, writer] = [world.instance("reader"), world.instance("writer")];
    const product = world.anyProduct();
    requireTtlOnEveryKey(world);

    const read = reader.getProduct(product.id);
    await world.partwayThrough(read);
    await world.whileStalled(
      reader,
      async () => {
        await writer.updateProduct(product.id, { price: product.price + 1 });
        if (world.eachOf([false, true])) await outliveEveryTtl(world);
      },
      Infinity,
    );
    await read;
    await writer.getProduct(product.id);
    await world.sleep(SETTLE_MS);

    assert.ok((await world.redis.dbsize()) > 0, "Nothing is cached after a read.");
  });
});
