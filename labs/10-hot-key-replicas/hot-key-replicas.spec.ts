import {
  assert,
  assertRejects,
  assertRow,
  lab,
  requireTtlOnEveryKey,
  slotOf,
  slotsOf,
  type LabInstance,
  type LabWorld,
  type Product,
} from "cachelab/spec";
import type * as Answer from "./starter";

type World = LabWorld<typeof Answer>;
type Instance = LabInstance<typeof Answer>;
type Options = { copies: number };

// With up to 6 copies picked at random, these leave one cold, or overfill a slot, under once in 10⁹.
const READS_TO_WARM = 125;
const READS_TO_COUNT = 280;
/** Enough to be all but sure of meeting each of 3 copies. */
const READS_TO_SEE_ALL = 24;

async function assertReads(
  reader: Instance,
  row: Product,
  options: Options,
  what: string,
  count = READS_TO_SEE_ALL,
): Promise<void> {
  for (let read = 0; read < count; read++) assertRow(await reader.getProduct(row.id, options), row, what);
}

const repriced = (row: Product): Product => ({ ...row, price: row.price + 1, version: row.version + 1 });

/** Also compares the keys before and after a script, which may use some that it does not declare. */
function requireOneSlotPerStep(world: World): void {
  let seen = 0;
  let keysBefore: string[] = [];
  world.afterEveryStep(async () => {
    const steps = world.steps().slice(seen);
    seen += steps.length;
    const keys = await world.redis.keys("*");
    const changed = [...keys, ...keysBefore].filter((key) => keys.includes(key) !== keysBefore.includes(key));
    keysBefore = keys;
    for (const step of steps) {
      const command = step.name.toUpperCase();
      assert.ok(!/^(KEYS|SCAN)$/.test(command), `On a cluster, ${command} finds the keys of one node only.`);
      const slots = new Set([...slotsOf(step), ...(command.startsWith("EVAL") ? changed.map(slotOf) : [])]);
      assert.ok(slots.size <= 1, `This ${command} touches ${slots.size} slots. A cluster would refuse it.`);
    }
  });
}

const commandsPerSlot = (slots: number[]): [slot: number, commands: number][] =>
  [...new Set(slots)]
    .sort((x, y) => x - y)
    .map((slot) => [slot, slots.filter((each) => each === slot).length]);

function plotSlots(world: World, slots: number[], title: string): void {
  const points = commandsPerSlot(slots).map(([slot, commands]): [string, number] => [`${slot}`, commands]);
  world.plot({
    kind: "bar",
    title,
    x: "cluster slot",
    y: "commands",
    series: [{ name: "commands", points }],
  });
}

/** A slot that got more than twice its fair share. */
function overloadedSlot(slots: number[], { copies }: Options): [slot: number, commands: number] | undefined {
  return commandsPerSlot(slots).find(([, commands]) => commands > (2 * slots.length) / copies);
}

/** Lets one copy expire before the others. Key names are the learner's, so a copy is known by what it holds. */
async function expireCopy(world: World, { name }: Product, index: number): Promise<void> {
  await world.sleep(20);
  const copies: string[] = [];
  for (const key of await world.redis.keys("*")) {
    const held = await world.redis.get(key).catch(() => world.redis.hvals(key).catch(() => []));
    if (String(held).includes(name)) copies.push(key);
  }
  if (index >= copies.length) return;
  world.note(`${copies[index]} expires`);
  await world.redis.del(copies[index]);
}

/** The slots that a burst of reads uses. Only hits count, so a burst that met a cold copy is repeated. */
async function slotsOfHits(
  world: World,
  reader: Instance,
  row: Product,
  options: Options,
): Promise<number[]> {
  for (let burst = 0; ; burst++) {
    await world.sleep(20);
    const [stepsBefore, queriesBefore] = [world.steps().length, world.db.queries];
    const rows = await Promise.all(
      Array.from({ length: READS_TO_COUNT }, () => reader.getProduct(row.id, options)),
    );
    for (const each of rows) assertRow(each, row, "A hit");
    if (world.db.queries === queriesBefore || burst === options.copies)
      return world.steps().slice(stepsBefore).flatMap(slotsOf);
  }
}

/** One read in every `copies` is of this row. It stops once the hits have spread, which is soon if they do. */
async function assertSpreadAmongOtherReads(
  world: World,
  reader: Instance,
  row: Product,
  options: Options,
): Promise<void> {
  const other = world.anyProduct();
  const slots: number[] = [];
  for (let hits = 1; hits <= READS_TO_COUNT; hits++) {
    await Promise.all(Array.from({ length: options.copies - 1 }, () => reader.getProduct(other.id, options)));
    // Lets fills that were not awaited land, and keeps the clock out of step with the reads.
    await world.sleep(world.random.int(5, 20));
    const stepsBefore = world.steps().length;
    assertRow(await reader.getProduct(row.id, options), row, "A hit");
    slots.push(...world.steps().slice(stepsBefore).flatMap(slotsOf));
    if (hits >= options.copies && !overloadedSlot(slots, options)) return;
  }
  const [slot, commands] = overloadedSlot(slots, options)!;
  plotSlots(world, slots, `Where ${READS_TO_COUNT} hits went, with reads of another id between them`);
  assert.fail(
    `With ${options.copies - 1} reads of another id before each hit of product ${row.id}, slot ${slot} got ${commands} of its ${slots.length} commands. Each id's hits must spread, whatever else is read.`,
  );
}

export default lab<typeof Answer>(__dirname, (rule) => {
  rule("reads give the row, for at most one query per copy", { points: 1 }, async (world) => {
    const [a, b] = world.instances(2);
    const options = { copies: world.eachOf([1, world.random.int(2, 4), 12]) };
    // Ids whose keys collide if the copy's number is added to the id, or joined to it with nothing between.
    const first = world.anyProduct();
    const products = [
      first,
      world.anyProduct({ id: options.copies > 10 ? 10 * first.id + 1 : first.id + 1 }),
    ];
    const reads = Math.max(12, 3 * options.copies);

    for (const product of products)
      await assertReads(a, product, options, `A read of product ${product.id}`, reads);
    await world.sleepUntil(499_000);
    for (const product of products) await assertReads(b, product, options, "A later read", 12);

    assert.ok(
      world.db.queries <= 2 * options.copies,
      `Two products with ${options.copies} copies each cost ${world.db.queries} queries.`,
    );
  });

  rule("hits spread evenly over the slots", { points: 3 }, async (world) => {
    const a = world.instance();
    const product = world.anyProduct();
    const options = { copies: world.random.int(5, 6) };
    await assertReads(a, product, options, "A read", READS_TO_WARM);

    const slots = await slotsOfHits(world, a, product, options);

    assert.ok(
      slots.length >= READS_TO_COUNT,
      `${READS_TO_COUNT} reads sent only ${slots.length} commands to Redis. Each hit must read a copy.`,
    );
    plotSlots(world, slots, `Where ${READS_TO_COUNT} hits went, with ${options.copies} copies`);
    const used = new Set(slots).size;
    assert.ok(used <= options.copies, `The hits used ${used} slots, with ${options.copies} copies.`);
    const overloaded = overloadedSlot(slots, options);
    if (overloaded)
      assert.fail(
        `Slot ${overloaded[0]} got ${overloaded[1]} of ${slots.length} commands. Its fair share is 1 in ${options.copies}.`,
      );
    await assertSpreadAmongOtherReads(world, a, product, options);
  });

  rule("a cluster would accept every command", { points: 2, showTimeline: true }, async (world) => {
    const a = world.instance();
    const product = world.anyProduct();
    const options = { copies: world.random.int(4, 6) };
    requireOneSlotPerStep(world);

    await assertReads(a, product, options, "A read", 8);
    await a.updateProduct(product.id, { price: product.price + 1 }, options);

    await assertReads(a, repriced(product), options, "A read after the update", 2);
  });

  rule("an update reaches every copy before it resolves", { points: 2 }, async (world) => {
    const [a, b] = world.instances(2);
    const product = world.anyProduct();
    const [copies, readsBefore, readsAfter, expiring] = world.eachOf<number[]>([
      [1, 8, 8],
      [3, 24, 24],
      [12, 96, 96],
      [12, 3, 24],
      [2, 16, 16, 0],
      [2, 16, 16, 1],
    ]);
    const options = { copies };
    await assertReads(b, product, options, "A read", readsBefore);
    if (expiring !== undefined) await expireCopy(world, product, expiring);
    world.faults.redis({ on: a, delayMs: 200 });

    await a.updateProduct(product.id, { price: product.price + 1 }, options);

    const what =
      readsBefore < copies
        ? `Only ${readsBefore} reads came before the update, so some of the ${copies} copies may have been missing. A read after it`
        : "A read after the update";
    await assertReads(b, repriced(product), options, what, readsAfter);
  });

  rule("reads in the middle of an update leave no old copy", { points: 1 }, async (world) => {
    const [a, b] = world.instances(2);
    const product = world.anyProduct();
    const options = { copies: 3 };
    await assertReads(b, product, options, "A read", 12);

    const update = a.updateProduct(product.id, { price: product.price + 1 }, options);
    await world.partwayThrough(update);
    await world.whileStalled(a, async () => {
      for (let read = 0; read < 12; read++) await b.getProduct(product.id, options);
    });
    await update;

    await assertReads(b, repriced(product), options, "A read after the update");
  });

  rule("updates that overlap leave no old copy", { points: 1 }, async (world) => {
    const [a, b] = world.instances(2);
    const { id, price } = world.anyProduct();
    const options = { copies: 2 };
    world.faults.query({ on: a, only: "updateProduct", replyDelayMs: 50 });

    const first = a.updateProduct(id, { price: price + 1 }, options);
    await world.sleep(20);
    await Promise.all([first, b.updateProduct(id, { price: price + 2 }, options)]);

    assert.notEqual(world.db.row(id)!.price, price, "updateProduct did not write the row.");
    await assertReads(b, world.db.row(id)!, options, "A read after both updates");
  });

  rule("an update that fails says so", { points: 1 }, async (world) => {
    const [a, b] = world.instances(2);
    const product = world.anyProduct();
    const options = { copies: 3 };
    await assertReads(b, product, options, "A read");
    const failing = world.eachOf(["the write", 1, 3]);
    let commands = 0;
    if (failing === "the write") world.faults.query({ on: a, fail: true });
    else world.faults.redis({ on: a, only: () => ++commands === failing, fail: true });

    const update = a.updateProduct(product.id, { price: product.price + 1 }, options);

    if (failing === "the write")
      return assertRejects(world, update, "The write failed, but the update resolved.");
    await world.ended(update);
    if (update.state === "resolved")
      await assertReads(
        b,
        repriced(product),
        options,
        "A Redis command failed, yet the update resolved. A later read",
      );
  });

  rule("every copy expires within 600 s", { points: 1 }, async (world) => {
    const a = world.instance();
    const product = world.anyProduct();
    const options = { copies: 2 };
    requireTtlOnEveryKey(world);
    await assertReads(a, product, options, "A read", 12);
    await world.sleep(20);
    const expiresBy = world.now + 600_000;
    const current = world.db.direct.updateProduct(product.id, { price: product.price + 1 });
    await world.sleep(300_000);
    for (let read = 0; read < 6; read++) await a.getProduct(product.id, options);

    await world.sleepUntil(expiresBy);

    await assertReads(a, current, options, "A read 600 s after the old row was cached", 6);
    await a.updateProduct(product.id, { price: product.price }, options);
  });
});
