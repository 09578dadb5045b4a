import {
  assert,
  assertFreshlyCached,
  assertNotExtended,
  assertRow,
  lab,
  type LabInstance,
  type LabWorld,
  type Product,
} from "cachelab/spec";
import type * as Answer from "./starter";

type World = LabWorld<typeof Answer>;
type Server = LabInstance<typeof Answer>;

// Time for a write to Redis that the code did not wait for, and the slack around the end of a block.
const SETTLE_MS = 50;

const anyClient = (world: World): string => `203.0.113.${world.random.int(1, 25)}`;

function show(id: unknown): string {
  if (typeof id === "bigint") return `the BigInt ${id}n`;
  return typeof id === "number" || id === undefined ? String(id) : JSON.stringify(id).slice(0, 40);
}

function badIds(id: number): unknown[] {
  const numbers = [0, -id, id + 0.5, NaN, Infinity, 2 ** 53, 1e21];
  const otherSpellings = [
    `0${id}`,
    `+${id}`,
    ` ${id}`,
    `${id} `,
    `${id}\n`,
    `${id}.0`,
    `${id}e0`,
    `0x${id.toString(16)}`,
    "７",
  ];
  const otherText = [
    "",
    "0",
    `-${id}`,
    `${id}.5`,
    `${id}abc`,
    `${id} OR 1=1`,
    "NaN",
    "Infinity",
    "9007199254740992",
    "9".repeat(400),
  ];
  const otherTypes: unknown[] = [
    null,
    undefined,
    true,
    BigInt(id),
    [id],
    [String(id)],
    { id },
    { toString: id },
  ];
  return [...numbers, ...otherSpellings, ...otherText, ...otherTypes];
}

/** Checks for the product, or for a status with none. */
async function assertReply(
  server: Server,
  client: string,
  id: unknown,
  expected: Product | number,
  when: string = "",
): Promise<void> {
  const reply = await server.handleRequest(client, id);
  const what = `The request from ${client} for ${show(id)}${when && ` ${when}`}`;
  const status = typeof expected === "number" ? expected : 200;
  assert.equal(reply?.status, status, `${what} gave status ${show(reply?.status)}, not ${status}.`);
  if (typeof expected !== "number") assertRow("product" in reply ? reply.product : undefined, expected, what);
}

export default lab<typeof Answer>(__dirname, (rule) => {
  rule(
    "a valid id gives the product or 404, and both spellings share one entry",
    { points: 2 },
    async (world) => {
      const [a, b] = world.instances(2);
      const [client, product] = [
        anyClient(world),
        world.anyProduct({ id: world.eachOf([10 * world.absentId(), 1]) }),
      ];
      const [first, second] = world.eachOf([
        [Number, String],
        [String, Number],
      ]);

      await assertReply(a, client, first(product.id), product);
      await world.sleep(SETTLE_MS);
      await assertFreshlyCached(world, product, 0);

      const queries = world.db.queries;
      await assertNotExtended(world, product.id, () => assertReply(b, client, second(product.id), product));
      assert.equal(world.db.queries, queries, "A request for a cached row went to the database.");
      await assertReply(a, client, first(world.absentId()), 404);
    },
  );

  rule("a bad id gives 400 before any I/O", { points: 4 }, async (world) => {
    const [client, product] = [anyClient(world), world.anyProduct()];
    if (world.eachOf([false, true])) await world.instance("admin").blockClient(client, 60);
    const a = world.instance("A");

    for (const id of badIds(product.id)) {
      await assertReply(a, client, id, 400);
      await world.sleep(2);
      assert.equal(world.steps(a).length, 0, `The request for ${show(id)} reached Redis or the database.`);
    }
    await assertReply(a, "a-customer", product.id, product);
  });

  rule("a new product is served, however high its id", { points: 2 }, async (world) => {
    const a = world.instance();
    const [client, old] = [anyClient(world), world.anyProduct()];
    await assertReply(a, client, old.id, old);

    const spell = world.eachOf([Number, String]);
    for (const id of [old.id + 1, 2 ** 32 + old.id, Number.MAX_SAFE_INTEGER]) {
      const row = world.db.direct.createProduct({ id, name: "New teapot", price: 25 });
      await assertReply(a, client, spell(id), row, "just after it was created");
    }
  });

  rule(
    "a blocked client gets 403 on every instance, and nobody else does",
    { points: 3, showTimeline: true },
    async (world) => {
      const [a, b] = world.instances(2);
      const [cached, uncached] = [world.anyProduct(), world.anyProduct()];
      const client = world.eachOf([anyClient(world), `product:${cached.id}`, "__proto__", "Ann.Lee"]);
      await assertReply(b, client, cached.id, cached, "before any block");
      await world.sleep(SETTLE_MS);

      const queries = world.db.queries;
      await world.together(
        a.blockClient(client, 60).then(() => assertReply(b, client, cached.id, 403, "during its block")),
      );

      await assertReply(a, client, uncached.id, 403, "during its block");
      assert.equal(world.db.queries, queries, "A blocked client caused a query.");
      const lookalikes = [`${client}0`, client.toLowerCase(), client.replace(/\W/g, "_")];
      for (const other of lookalikes.filter((name) => name !== client))
        await assertReply(b, other, cached.id, cached, `while ${client} is blocked`);
    },
  );

  rule("each block ends after its own time", { points: 2 }, async (world) => {
    const [a, b] = world.instances(2);
    const [client, product] = [anyClient(world), world.anyProduct()];
    const seconds = world.random.int(20, 90);
    const earlierSeconds = world.eachOf([0, 10, 10 * seconds]);
    if (earlierSeconds > 0) {
      await b.blockClient(client, earlierSeconds);
      await assertReply(b, client, product.id, 403, "during its block");
    }

    await a.blockClient(client, seconds);
    const endsAt = world.now + seconds * 1000;
    await world.sleep(5000);
    await b.blockClient("another-client", world.eachOf([1, 10 * seconds]));

    await world.sleepUntil(endsAt - SETTLE_MS);
    await assertReply(b, client, product.id, 403, `just before its ${seconds} s were up`);
    await world.sleepUntil(endsAt + SETTLE_MS);
    for (const server of [b, a])
      await assertReply(server, client, product.id, product, `after its ${seconds} s`);
  });

  rule("a crash never blocks a client for ever", { points: 1 }, async (world) => {
    const [a, b] = world.instances(2);
    const [client, product] = [anyClient(world), world.anyProduct()];
    const seconds = world.random.int(20, 90);

    await world.partwayThrough(a.blockClient(client, seconds));
    world.crash(a);
    await world.sleep(seconds * 1000 + SETTLE_MS);

    await assertReply(b, client, product.id, product, `after its ${seconds} s`);
    await b.blockClient(client, seconds);
    await assertReply(b, client, product.id, 403, "during a new block");
  });
});
