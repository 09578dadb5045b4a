import {
  assert,
  assertFreshlyCached,
  assertHit,
  assertNotExtended,
  assertRow,
  cacheProduct,
  lab,
  productKey,
  type LabInstance,
  type LabWorld,
  type Product,
} from "cachelab/spec";
import type * as Answer from "./starter";

type World = LabWorld<typeof Answer>;
type Instance = LabInstance<typeof Answer>;

const BROADCAST_MS = 50;
const SLACK_MS = 20;

async function startTwo(world: World, options: Partial<Answer.LocalOptions> = {}): Promise<Instance[]> {
  const instances = world.instances(2);
  await Promise.all(instances.map((each) => each.start({ maxEntries: 50, localMs: 30_000, ...options })));
  await world.sleep(10);
  return instances;
}

/** Reads a row that must be current, and resolves to whether that took no round trip. */
async function read(world: World, instance: Instance, id: number, what: string = "A read"): Promise<boolean> {
  const call = instance.getProduct(id);
  assertRow(await call, world.db.row(id), what);
  // Lets a fill that was not awaited land.
  if (call.ms > 0) await world.sleep(5);
  return call.ms === 0;
}

async function assertInMemory(world: World, instance: Instance, id: number, what: string): Promise<void> {
  assert.ok(await read(world, instance, id, what), `${what} was not served from memory.`);
}

const raisePrice = (instance: Instance, { id, price }: Product): ReturnType<Instance["updateProduct"]> =>
  instance.updateProduct(id, { price: price + 5 });

/** Holds back Redis's next reply about this product. */
function delayReply(world: World, on: Instance, { id }: Product, replyDelayMs: number): void {
  world.faults.redis({
    on,
    times: 1,
    replyDelayMs,
    only: ({ args }) => args.flat().includes(productKey(id)),
  });
}

export default lab<typeof Answer>(__dirname, (rule) => {
  rule("a read tries memory, then Redis, then the database", { points: 1 }, async (world) => {
    const localMs = world.random.int(20, 90) * 100;
    const [a, b] = await startTwo(world, { localMs });
    const product = world.anyProduct();

    await read(world, a, product.id, "A read of an empty cache");
    await assertFreshlyCached(world, product, 0);
    await assertHit(world, () => b.getProduct(product.id), product, "B's read of a row in Redis");

    await world.sleepUntil(localMs / 2);
    await assertInMemory(world, a, product.id, "A's second read");
    await assertInMemory(world, b, product.id, "B's second read");

    await world.sleepUntil(2 * localMs);
    await assertNotExtended(world, product.id, () => read(world, b, product.id));
  });

  rule("memory keeps the maxEntries rows read most recently", { points: 2 }, async (world) => {
    const maxEntries = world.random.int(3, 6);
    const [localMs, shortMs] = [6000, 300];
    const [a] = await startTwo(world, { maxEntries, localMs });
    const products = Array.from({ length: maxEntries + 1 }, () => world.anyProduct());
    const [hot, cold, ...rest] = products.map(({ id }) => id);
    const { twist, overlaps, expires } = world.eachOf([
      { twist: "", overlaps: false, expires: false },
      { twist: " and misses that overlap", overlaps: true, expires: false },
      { twist: " and an expired copy fetched again", overlaps: false, expires: true },
    ]);
    if (twist)
      for (const product of products)
        await cacheProduct(world, product, expires && product.id === hot ? shortMs : undefined);
    const room = `With maxEntries ${maxEntries}${twist},`;
    const last = rest.slice(overlaps ? -2 : -1);

    for (const id of [hot, cold, ...rest.slice(0, -last.length)]) await read(world, a, id);
    await world.sleep(expires ? shortMs + SLACK_MS : 5);
    if (expires) await read(world, a, hot);
    else await assertInMemory(world, a, hot, `${room} the row read first`);
    await Promise.all((overlaps ? [...last, last[1]] : last).map((id) => read(world, a, id)));

    for (const id of [hot, ...rest])
      await assertInMemory(world, a, id, `${room} product ${id}, one of the ${maxEntries} read last,`);
    assert.ok(!(await read(world, a, cold)), `${room} ${maxEntries + 1} rows were served from memory.`);
    if (twist) return;

    // That read pushed the hot row out. Its next copy must not end when the first would have.
    await world.sleep(0.75 * localMs);
    await read(world, a, hot);
    await world.sleep(0.4 * localMs);
    const again = `Product ${hot} was pushed out and fetched again. Its new copy, under half of localMs old,`;
    await assertInMemory(world, a, hot, again);
  });

  rule("a copy ends after localMs, or sooner with its Redis entry", { points: 1 }, async (world) => {
    const localMs = world.random.int(20, 60) * 100;
    const [a] = await startTwo(world, { localMs });
    const product = world.anyProduct();
    const redisMs = world.eachOf([undefined, 600_000, world.random.int(3, 8) * 100 + 50]);
    if (redisMs) await cacheProduct(world, product, redisMs);
    const lifeMs = Math.min(localMs, redisMs ?? Infinity);
    await a.getProduct(product.id);
    const fetchedAt = world.now;
    await world.sleep(5);

    world.note("The row changes, and no message arrives");
    const changed = world.db.direct.updateProduct(product.id, { price: product.price + 5 });
    if (lifeMs === localMs) await cacheProduct(world, changed);
    for (const share of [0.2, 0.4, 0.9]) {
      await world.sleepUntil(fetchedAt + share * lifeMs);
      const call = a.getProduct(product.id);
      await call;
      assert.ok(
        share > 0.5 || call.ms === 0,
        `A copy that could live ${lifeMs} ms was gone in under half that.`,
      );
    }

    await world.sleepUntil(fetchedAt + lifeMs + SLACK_MS);
    await read(
      world,
      a,
      product.id,
      lifeMs === localMs ? `A read after localMs (${localMs})` : "A read after the Redis entry had expired",
    );
  });

  rule("a slow read does not stretch the Redis entry's time", { points: 1 }, async (world) => {
    const [a] = await startTwo(world);
    const product = world.anyProduct();
    const redisMs = world.random.int(3, 8) * 100 + 50;
    await cacheProduct(world, product, redisMs);
    const expiresAt = world.now + redisMs;
    world.note("The row changes, and no message arrives");
    world.db.direct.updateProduct(product.id, { price: product.price + 5 });
    const isReplySlow = world.eachOf([true, false]);
    if (isReplySlow) delayReply(world, a, product, 200);

    const call = a.getProduct(product.id);
    if (!isReplySlow) {
      await world.partwayThrough(call);
      await world.whileStalled(a, () => world.sleepUntil(expiresAt + 1), redisMs + 1);
    }
    await call;

    await world.sleepUntil(Math.max(world.now, expiresAt) + SLACK_MS);
    await read(world, a, product.id, "A read after the Redis entry had expired");
    await assertInMemory(world, a, product.id, "The next read of the new row");
  });

  rule(
    "an update reaches every instance, and leaves other rows alone",
    { points: 2, showTimeline: true },
    async (world) => {
      const [a, b] = await startTwo(world);
      const [product, other] = [world.anyProduct(), world.anyProduct()];
      for (const instance of [a, b]) for (const { id } of [product, other]) await read(world, instance, id);
      if (world.eachOf([false, true])) world.faults.messages({ on: a, fail: true });

      await raisePrice(a, product);
      const updatedAt = world.now;

      assert.equal(
        world.db.row(product.id)?.price,
        product.price + 5,
        "The update did not reach the database.",
      );
      await read(world, a, product.id, "A read on the instance that made the update");
      await world.sleepUntil(updatedAt + BROADCAST_MS);
      await read(world, b, product.id, `A read on B, ${BROADCAST_MS} ms after the update,`);
      await assertInMemory(world, b, product.id, "B's next read of the new row");
      for (const instance of [a, b])
        await assertInMemory(world, instance, other.id, `Product ${other.id}, which did not change,`);
    },
  );

  rule("a read in the middle of an update leaves no old copy", { points: 2 }, async (world) => {
    const [a, b] = await startTwo(world);
    const product = world.anyProduct();
    await cacheProduct(world, product);
    const reader = world.eachOf([b, a]);
    await read(world, reader, product.id);

    if (reader === a) {
      world.faults.messages({ on: a, fail: true });
      world.faults.query({ only: "updateProduct", delayMs: 100 });
    }
    const update = raisePrice(a, product);
    if (reader === a) {
      await world.sleep(50);
      await a.getProduct(product.id);
    } else {
      await world.partwayThrough(update);
      await world.whileStalled(a, () => world.sleep(5).then(() => b.getProduct(product.id)));
    }
    await update;

    if (reader === b) await world.sleep(BROADCAST_MS);
    await read(world, reader, product.id, "A read after the update");
    assert.equal(
      world.db.row(product.id)?.price,
      product.price + 5,
      "The update did not reach the database.",
    );
  });

  rule("a reply that a message overtook is not kept", { points: 2 }, async (world) => {
    const [a, b] = await startTwo(world);
    const product = world.anyProduct();
    await cacheProduct(world, product);
    delayReply(world, b, product, 300);
    const early = b.getProduct(product.id);
    await world.sleep(20);

    await raisePrice(a, product);
    await world.sleep(BROADCAST_MS);

    if (world.eachOf([false, true])) await read(world, b, product.id, "A read that began after the update");
    await early;
    await world.sleep(5);
    await read(world, b, product.id, "A read after the late reply");
  });

  rule("reads go on while Redis is down", { points: 2 }, async (world) => {
    const localMs = world.random.int(20, 60) * 100;
    const [a] = await startTwo(world, { localMs });
    const [known, unknown] = [world.anyProduct(), world.anyProduct()];
    await read(world, a, known.id);

    world.faults.redisDown();
    await world.sleep(200);

    await assertInMemory(world, a, known.id, "With Redis down, a row read just before");
    await read(world, a, unknown.id, "With Redis down, a miss");
    await assertInMemory(world, a, unknown.id, "With Redis down, the read after a miss");

    for (const { id, price } of [known, unknown]) world.db.direct.updateProduct(id, { price: price + 5 });
    await world.sleep(localMs + SLACK_MS);
    for (const { id } of [known, unknown])
      await read(world, a, id, `With Redis down, a read after localMs (${localMs})`);
  });

  rule("no old copy outlasts a dropped connection", { points: 2 }, async (world) => {
    const [a, b] = await startTwo(world);
    const isReplyLate = world.eachOf([false, true]);
    const dropAll = (): (() => void) => world.faults.redisDown();
    // A connection can drop more than once, and by itself.
    for (const drop of [dropAll, dropAll, () => world.faults.dropSubscribers(b)]) {
      const product = world.anyProduct();
      if (isReplyLate) {
        await cacheProduct(world, product);
        delayReply(world, b, product, 300);
      }
      const early = b.getProduct(product.id);
      await world.ended(early, 15);
      await world.sleep(5);

      // A connection is dead for a while before its client finds out.
      const hearAgain = world.faults.messages({ on: b, fail: true });
      await raisePrice(a, product);
      await world.sleep(5);
      const repair = drop();
      await world.sleep(100);
      hearAgain();
      repair();
      await early;
      await world.sleep(BROADCAST_MS);

      await read(world, b, product.id, "A read on B after it reconnected");
      assert.equal(
        world.db.row(product.id)?.price,
        product.price + 5,
        "The update did not reach the database.",
      );
    }
  });
});
