import {
  assert,
  cacheProduct,
  describeValue,
  lab,
  productKey,
  type Product,
  type World,
} from "cachelab/spec";
import type * as Answer from "./starter";
import { changesRead, countDeletes, countUnread, Writers } from "./writers";

const AFTER_THE_CALL = "After catchUp resolved";
// Time for a position that the code saved without waiting.
const SETTLE_MS = 20;
// Enough to outlast a loop that is cut off "to be safe", and too short for an entry to expire.
// Many more batches would overflow the sandbox's stack under a generator that calls itself for each.
const BACKLOG = { batches: 120, stallMs: 300_000 };
const YEAR_MS = 365 * 24 * 3_600_000;

const anyOptions = (world: World): Answer.CatchUpOptions => ({
  consumer: `cache-${world.random.int(1, 99)}`,
  batchSize: world.random.int(3, 4),
});

const anyProducts = (world: World, count: number): Product[] =>
  Array.from({ length: count }, () => world.anyProduct());

export default lab<typeof Answer>(__dirname, (rule) => {
  rule(
    "inserts, updates and deletes all clear their entries",
    { points: 3, showTimeline: true },
    async (world) => {
      const [options, writers] = [anyOptions(world), new Writers(world)];
      const [updated, renamed, touched, deleted, moved, reborn] = anyProducts(world, 6);
      const batchSize = world.eachOf([options.batchSize, 100, 1]);
      const isFarBehind = batchSize === 1;
      if (isFarBehind) await writers.backlog(world.anyProduct(), BACKLOG.batches);
      await writers.update(updated);
      await writers.edit(renamed.id, { name: "Renamed lamp" });
      await writers.edit(touched.id, {});
      await writers.delete(deleted.id);
      await writers.insert(world.absentId());
      await writers.move(moved.id, world.absentId());
      await writers.delete(reborn.id);
      await writers.insert(reborn.id);

      const a = world.instance();
      const call = a.catchUp({ ...options, batchSize });
      if (isFarBehind) {
        await world.sleep(SETTLE_MS);
        await world.whileStalled(a, () => world.sleep(BACKLOG.stallMs), Infinity);
        // Code with a timeout of its own may take the stall for a failure.
        await call.catch(() => a.catchUp({ ...options, batchSize }));
      } else await call;

      const unread = countUnread(world);
      await writers.assertNoneStale(
        unread > 0 ? `${AFTER_THE_CALL} with ${unread} of the log's changes unread` : AFTER_THE_CALL,
      );
    },
  );

  rule("it only deletes, and only the entries of changed products", { points: 1 }, async (world) => {
    const [options, writers] = [anyOptions(world), new Writers(world)];
    const [changed, unchanged] = anyProducts(world, 2);
    for (let write = 0; write <= options.batchSize; write++) await writers.update(changed);
    await cacheProduct(world, unchanged);
    world.afterEveryStep(async () => {
      const [entry, other] = await world.redis.mget(productKey(changed.id), productKey(unchanged.id));
      assert.ok(
        entry === null || entry === JSON.stringify(changed),
        `This step stored ${describeValue(entry)} under ${productKey(changed.id)}. Storing is the readers' job.`,
      );
      assert.equal(
        other,
        JSON.stringify(unchanged),
        `Product ${unchanged.id} has not changed, but its entry has.`,
      );
    });

    await world.instance().catchUp(options);

    await writers.assertNoneStale(AFTER_THE_CALL);
  });

  rule("each consumer carries on where it finished, on any instance", { points: 2 }, async (world) => {
    const [a, b] = world.instances(2);
    const [options, writers] = [anyOptions(world), new Writers(world)];
    const products = anyProducts(world, options.batchSize + 1);
    const done = new Set<number>();

    for (const [instance, count, idleMs] of [
      [a, 0, 0],
      [a, products.length, 0],
      [b, 2, 0],
      [a, 1, 0],
      [b, 0, 0],
      [b, 1, YEAR_MS],
    ] as const) {
      if (idleMs > 0) {
        world.note("a year passes with no call");
        await world.sleep(idleMs);
      }
      await writers.update(...products.slice(0, count));
      const since = world.db.log.length;
      await instance.catchUp(options);
      await writers.assertNoneStale(AFTER_THE_CALL);
      await world.sleep(SETTLE_MS);
      const offsets = changesRead(world, since).map(({ offset }) => offset);
      const again = offsets.find((offset) => done.has(offset));
      assert.equal(
        again,
        undefined,
        `The change at offset ${again} was read again ${idleMs > 0 ? "a year " : ""}after a call had finished with it.`,
      );
      for (const offset of offsets) done.add(offset);
    }

    for (const product of products) await cacheProduct(world, product);
    world.note("the old rows are cached again, and a new consumer starts");
    await a.catchUp({ ...options, consumer: `${options.consumer}-new` });
    await writers.assertNoneStale("After a new consumer's first call");
  });

  rule("a burst of changes to one row costs one delete per batch", { points: 2 }, async (world) => {
    const options = { ...anyOptions(world), batchSize: world.random.int(6, 9) };
    const [product, writers] = [world.anyProduct(), new Writers(world)];
    const changes = 3 * options.batchSize - 1;
    for (let write = 0; write < changes; write++) await writers.update(product);
    const deletes = countDeletes(world, product);

    await world.instance().catchUp(options);
    await world.sleep(SETTLE_MS);

    for (const { name, args } of world.db.log) {
      const isTooMany =
        name === "readChanges" && !(Number(args[1]) >= 0 && Number(args[1]) <= options.batchSize);
      assert.ok(
        !isTooMany,
        `It asked for ${args[1]} changes at once, with a batchSize of ${options.batchSize}.`,
      );
    }
    assert.ok(
      deletes() >= 1 && deletes() <= 3,
      `${changes} changes to one row make 3 batches, but its entry was deleted ${deletes()} times.`,
    );
  });

  rule("a change that commits during a call is not missed", { points: 2 }, async (world) => {
    const a = world.instance();
    const [options, writers] = [anyOptions(world), new Writers(world)];
    const products = anyProducts(world, options.batchSize + 1);
    await writers.update(...products);

    const call = a.catchUp(options);
    await world.partwayThrough(call);
    world.note(`a reader caches product ${products[0].id} if it is missing`);
    await writers.update(products[0]);
    await call;
    await a.catchUp(options);

    await writers.assertNoneStale("After one more call");
  });

  rule("a crash at any step loses no change and repeats at most one batch", { points: 3 }, async (world) => {
    const [a, b] = world.instances(2);
    const [options, writers] = [anyOptions(world), new Writers(world)];
    const products = anyProducts(world, 2 * options.batchSize + 1);
    await writers.update(...products);

    await world.partwayThrough(a.catchUp(options));
    world.crash(a);
    const entries = await world.redis.mget(products.map(({ id }) => productKey(id)));
    const cleared = products.filter((_, index) => entries[index] === null);
    const since = world.db.log.length;
    await b.catchUp(options);

    await writers.assertNoneStale("After the crash and one more call");
    const read = changesRead(world, since);
    const repeated = cleared.filter(({ id }) => read.some(({ after }) => after?.id === id)).length;
    assert.ok(
      repeated <= options.batchSize,
      `The crash made it read ${repeated} finished changes again; a batch has only ${options.batchSize}.`,
    );
  });

  rule("failing commands and queries lose no change", { points: 2 }, async (world) => {
    const a = world.instance();
    const [options, writers] = [anyOptions(world), new Writers(world)];
    await writers.update(...anyProducts(world, options.batchSize + 1));
    const service = world.eachOf(["redis", "query"]);
    const times = world.eachOf([1, Infinity]);
    let healthy = world.eachOf([0, 1, 2, 3]);
    const lift = world.faults[service]({ only: () => healthy-- <= 0, times, fail: true });

    const call = a.catchUp(options);
    await world.ended(call, 2000);
    lift();
    await world.ended(call);

    if (call.state === "resolved") return writers.assertNoneStale(AFTER_THE_CALL);
    await a.catchUp(options);
    await writers.assertNoneStale("After the failure and one more call");
  });
});
