import { InFull, LOOKALIKE_NAMES, must, productKey, type LabInstance, type LabWorld } from "cachelab/spec";
import type * as Answer from "./starter";

type World = LabWorld<typeof Answer>;
type Server = LabInstance<typeof Answer>;

const ADDRESSES = ["203.0.113.7", "203.0.113.70", "::ffff:203.0.113.7", "203.0.113.7:80"];
const SPELLINGS = ["7", "07", "a b", "a%20b", "\u00e9", "e\u0301", "Aa", "BB", "blocked:7", "null"];
const CROWD = 1100;

function badIds(id: number): unknown[] {
  const numbers = [0, -0, -id, id + 0.5, 1e-7, NaN, Infinity, 2 ** 53, 1e21];
  const prefixed = ["0", "+", "-", " ", "\n", "0x", "0b1"].map((prefix) => prefix + id);
  const suffixed = [" ", "\n", "\n1", "\0", ".", ".0", ".5", "e0", "n", "_0", ",0", " OR 1=1", "７"].map(
    (end) => id + end,
  );
  const texts = ["", "0", "７", "٧", "NaN", "Infinity", `"${id}"`, `${2 ** 53}`, `${1e16}`, "9".repeat(400)];
  const others: unknown[] = [null, undefined, true, BigInt(id), [id], [`${id}`], { id }, { toString: id }];
  return [...numbers, ...prefixed, ...suffixed, ...texts, ...others];
}

/** Either spelling of the id will do, since refusing one breaks rule 1 only. */
async function mustGet(wanted: number, server: Server, client: string, id: number): Promise<void> {
  let { status } = Object(await server.handleRequest(client, id));
  if (status === 400) ({ status } = Object(await server.handleRequest(client, `${id}`)));
  const values = { client: new InFull(client), status, wanted };
  if (wanted === 403)
    must(status === 403, "{client} had just been blocked, and got status {status}.", values);
  must(status === wanted, "{client} had never been blocked, and got status {status}, not {wanted}.", values);
}

/** On a new instance, and on one that has served the id that these resemble, or whose client is blocked. */
export async function badIdsAreRefused(world: World): Promise<void> {
  const [[a, b], { id }] = [world.instances(2), world.anyProduct()];
  const before = world.eachOf(["nothing", "a block", "a request"]);
  if (before === "a block") await b.blockClient("crawler", 60);
  if (before === "a request") for (const each of [id, `${id}`]) await a.handleRequest("crawler", each);

  for (const bad of badIds(id)) {
    const shown = { id: typeof bad === "number" ? bad : new InFull(bad) };
    const { status } = Object(await a.handleRequest("crawler", bad));
    if (typeof bad === "bigint")
      must(status === 400, "The request for the BigInt {id}n gave status {status}, not 400.", { id, status });
    must(status === 400, "The request for the id {id} gave status {status}, not 400.", { ...shown, status });
    await world.sleep(2);
    // An instance that has served a request may have work of its own in the background.
    const isQuiet = before === "a request" || world.steps(a).length === 0;
    must(isQuiet, "The request for the id {id} reached Redis or the database.", shown);
  }
  await mustGet(200, a, before === "a block" ? "customer" : "crawler", id);
}

/** Each client is free until its own block, in either order, since one name may be part of another. */
export async function namesAreToldApart(world: World): Promise<void> {
  const [[a, b], { id }] = [world.instances(2), world.anyProduct()];
  const names = [...ADDRESSES, ...LOOKALIKE_NAMES, ...SPELLINGS, productKey(id), `${id}`];
  for (const client of new Set(world.eachOf([names, names.toReversed()]))) {
    await mustGet(200, b, client, id);
    await a.blockClient(client, 60);
    await mustGet(403, b, client, id);
  }
}

export async function aCrowdIsBlocked(world: World): Promise<void> {
  const [a, b] = world.instances(2);
  await Promise.all(Array.from({ length: CROWD }, (_, index) => a.blockClient(`client ${index + 1}`, 600)));
  for (const number of [1, CROWD / 2, CROWD, CROWD + 1, CROWD + 2])
    await mustGet(number > CROWD ? 404 : 403, b, `client ${number}`, 1);
}
