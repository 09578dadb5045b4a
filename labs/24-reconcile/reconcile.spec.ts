import {
  assert,
  assertRejects,
  cacheProduct,
  lab,
  productKey,
  type Product,
  type World,
} from "cachelab/spec";
import {
  assertDrifted,
  assertRepaired,
  cacheText,
  driftedIn,
  rightEntry,
  several,
  staleEntry,
  watchKeys,
  write,
} from "./entries";
import type * as Answer from "./starter";

// No multiple of the sample's 4, so that a rotation has to wrap round within one call.
const ENTRIES = 11;
// A fair sample of 4 from 11 leaves some entry out of this many calls less than once in 10⁹.
const MOST_CALLS = 60;
// More than one SCAN gives, even with COUNT 1000.
const OTHER_KEYS = 1500;

const anyOptions = (world: World, sampleSize: number = 20): Answer.ReconcileOptions => ({
  sampleSize,
  graceMs: 100 * world.random.int(12, 30),
});

const idsOf = (rows: Product[]): number[] => rows.map(({ id }) => id);

export default lab<typeof Answer>(__dirname, (rule) => {
  rule("every kind of wrong entry is listed and repaired", { points: 3 }, async (world) => {
    const withText = (textOf: (row: Product) => string): Promise<number> => {
      const row = world.anyProduct({ version: 5 });
      return cacheText(world, row.id, textOf(row));
    };
    const withFields = (fields: object): Promise<number> =>
      withText((row) => JSON.stringify({ ...row, ...fields }));
    const wrong = new Map([
      [await withFields({ price: 1 }), "another price at the same version"],
      [await withFields({ name: "Old name" }), "another name at the same version"],
      [await withFields({ version: 4 }), "a lower version"],
      [await withFields({ version: 6 }), "a higher version"],
      [await withFields({ id: 1 }), "another id"],
      [await withFields({ price: undefined }), "no price"],
      [await withText(() => "null"), "null, though the row exists"],
      [await withText(() => "[object Object]"), "text that is not JSON"],
      [await withText(() => ""), "an empty string"],
      [await cacheText(world, world.absentId(), "{"), "text that is not JSON, and has no row"],
    ]);
    const orphan = await rightEntry(world);
    world.db.direct.deleteProduct(orphan.id);
    wrong.set(orphan.id, "a row that has been deleted");
    await rightEntry(world);

    const report = await world.instance().reconcile(anyOptions(world));

    for (const [id, holds] of wrong) {
      assert.ok(driftedIn(report).includes(id), `${productKey(id)} holds ${holds}, but is not in drifted.`);
      await assertRepaired(world, id);
    }
    assertDrifted(report, [...wrong.keys()]);
  });

  rule("right entries are left alone, however their JSON is written", { points: 2 }, async (world) => {
    const ids = [await cacheText(world, world.absentId(), "null")];
    for (const textOf of [
      (row: Product) => JSON.stringify(row),
      (row: Product) => JSON.stringify(Object.fromEntries(Object.entries(row).toReversed())),
      (row: Product) => JSON.stringify(row, null, 1).replace("é", "\\u00e9"),
      (row: Product) => JSON.stringify({ ...row, cachedBy: "web-1" }),
    ]) {
      const row = world.anyProduct({ name: "Café mug" });
      ids.push(await cacheText(world, row.id, textOf(row)));
    }
    const stale = await staleEntry(world);
    const assertUntouched = await watchKeys(world, ids.map(productKey));

    const report = await world.instance().reconcile(anyOptions(world));

    assertDrifted(
      report,
      [stale.id],
      "The other entries hold the right fields, or null for an id with no row.",
    );
    await assertUntouched("it was right");
  });

  rule("it finds every entry among other keys, and leaves those alone", { points: 2 }, async (world) => {
    const a = world.instance();
    const options = anyOptions(world);
    const empty = await a.reconcile(options);
    assertDrifted(empty, [], "The cache was empty.");
    assert.equal(empty.checked, 0, `checked is ${empty.checked} for an empty cache.`);

    const stale = await several(12, () => staleEntry(world));
    const right = await rightEntry(world);
    const others = Array.from({ length: OTHER_KEYS }, (_, index) => `product:${index + 1}:reviews`);
    const lookalikes = [
      `lock:product:${right.id}`,
      ...["featured", "", "-1", `${right.id}.5`, `${right.id}:reviews`].map((rest) => `product:${rest}`),
    ];
    await world.redis.mset([...others, ...lookalikes].flatMap((key) => [key, "3"]));
    const assertUntouched = await watchKeys(world, lookalikes);

    const report = await a.reconcile(options);

    assertDrifted(report, idsOf(stale), `The cache has 13 entries and over ${OTHER_KEYS} other keys.`);
    assert.equal(report.checked, 13, `checked is ${report.checked}, but the cache has 13 entries.`);
    await assertUntouched("it is not an entry");
  });

  rule("each call checks sampleSize entries, and every entry gets its turn", { points: 2 }, async (world) => {
    const options = anyOptions(world, 4);
    const stale = await several(ENTRIES, () => staleEntry(world));
    const unseen = new Set(idsOf(stale));
    const points: [number, number][] = [[0, unseen.size]];

    for (let calls = 1; calls <= MOST_CALLS && unseen.size > 0; calls++) {
      for (const row of stale) await cacheProduct(world, row);
      const [job, since] = [world.instance(`job ${calls}`), world.db.log.length];
      const report = await job.reconcile(options);
      world.stop(job);

      const drifted = driftedIn(report);
      const isSample = report.checked === 4 && drifted.length === 4 && new Set(drifted).size === 4;
      assert.ok(
        isSample,
        `All ${ENTRIES} entries are wrong and sampleSize is 4, so each call must check and list 4, ` +
          `but call ${calls} gave ${JSON.stringify(report)}.`,
      );
      const loaded = world.db.log
        .slice(since)
        .filter(({ name }) => name.startsWith("getProduct"))
        .flatMap(({ args }) => [args[0]].flat().map(Number));
      const extra = loaded.find((id) => !drifted.includes(id));
      assert.equal(extra, undefined, `It loaded row ${extra}, which is not in its sample.`);
      for (const id of drifted) unseen.delete(id);
      points.push([calls, unseen.size]);
    }

    const series = [{ name: "never checked", points }];
    world.plot({
      kind: "line",
      title: `Samples of 4 from ${ENTRIES} entries`,
      x: "calls",
      y: "entries never checked",
      series,
    });
    assert.equal(
      unseen.size,
      0,
      `After ${MOST_CALLS} calls, ${unseen.size} of ${ENTRIES} entries have never been checked.`,
    );
  });

  rule("a write under way is not drift", { points: 3, showTimeline: true }, async (world) => {
    const options = anyOptions(world);
    const [stale, { id }] = [await staleEntry(world), await rightEntry(world)];
    const writing = world.eachOf(["an update", "a delete"]);

    const call = world.instance().reconcile(options);
    if (world.eachOf(["at once", "partway"]) === "partway") await world.partwayThrough(call);
    if (writing === "an update") {
      await write(world, id, options.graceMs - 1);
    } else {
      world.db.direct.deleteProduct(id);
      await world.sleep(options.graceMs - 1);
      world.note(`the writer deletes ${productKey(id)}`);
      await world.redis.del(productKey(id));
    }

    assertDrifted(await call, [stale.id], `Product ${id} only had ${writing} under way.`);
  });

  rule("a busy row is not drift", { points: 2 }, async (world) => {
    const options = anyOptions(world);
    const [stale, { id }] = [await staleEntry(world), await rightEntry(world)];
    const [firstDeleteMs, restMs] = world.eachOf([
      [0.7 * options.graceMs, 0],
      [0, 0.6 * options.graceMs],
    ]);

    const call = world.instance().reconcile(options);
    await world.partwayThrough(call);
    await write(world, id, Math.round(firstDeleteMs));
    if (restMs > 0) await world.sleep(Math.round(restMs));
    for (let more = 0; more < 4 && call.state === "running"; more++) {
      await write(world, id, Math.round(0.7 * options.graceMs));
    }

    assertDrifted(await call, [stale.id], `Each write to product ${id} deleted its entry within graceMs.`);
  });

  rule("a repair never leaves an old row", { points: 2 }, async (world) => {
    const [stale, overlapped] = await several(2, () => staleEntry(world));

    const call = world.instance().reconcile(anyOptions(world));
    await world.partwayThrough(call);
    await write(world, overlapped.id, 0);
    await call;

    await assertRepaired(world, overlapped.id);
    await assertRepaired(world, stale.id);
  });

  rule("many wrong entries share one wait", { points: 1 }, async (world) => {
    const options = anyOptions(world);
    const stale = await several(options.sampleSize, () => staleEntry(world));
    const limitMs = 2 * options.graceMs + 1000;

    const call = world.instance().reconcile(options);

    assert.ok(
      await world.ended(call, limitMs),
      `With 20 wrong entries, the call is still running after ${limitMs} ms.`,
    );
    assertDrifted(await call, idsOf(stale));
  });

  rule("a failing database is not drift", { points: 1 }, async (world) => {
    const a = world.instance();
    const options = anyOptions(world);
    const [stale, right] = [await staleEntry(world), await rightEntry(world)];
    const garbled = await cacheText(world, world.anyProduct().id, "[object Object]");
    const assertUntouched = await watchKeys(world, [stale.id, right.id, garbled].map(productKey));
    const lift = world.faults.query({ fail: true });

    await assertRejects(world, a.reconcile(options), "Every query failed, but the call gave a report.");
    await assertUntouched("no row could be loaded");

    lift();
    assertDrifted(await a.reconcile(options), [stale.id, garbled], "The database was working again.");
  });
});
