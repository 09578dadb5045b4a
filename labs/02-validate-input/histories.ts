import { AbsenceScene, ABSENT, ageingPhases, anyManner, between, crashing, histories } from "cachelab/spec";
import { LOOKALIKE_NAMES, magnitude, oneOf, productKey, repeated, scriptFor, slow } from "cachelab/spec";
import { someProduct, sometimes, stalling, unusualRow, weighted, type Manner } from "cachelab/spec";
import { type Phase, type ProductCall, type CallRecord } from "cachelab/spec";
import type * as Answer from "./starter";

const HIGH_AND_LOW_IDS = [
  1,
  2 ** 31,
  2 ** 32 + 1,
  10 ** 15,
  Number.MAX_SAFE_INTEGER - 1,
  Number.MAX_SAFE_INTEGER,
];
const ADDRESSES = ["203.0.113.7", "203.0.113.70", "::ffff:203.0.113.7", "203.0.113.7:80"];
const SPELLINGS = ["7", "07", "a b", "a%20b", "\u00e9", "e\u0301", "Aa", "BB", "blocked:7", "null"];

/** A request for a valid id. Its `value` is the product, or null for a 404. */
export interface Request extends ProductCall {
  status: unknown;
}

export class Shop extends AbsenceScene<typeof Answer> {
  /** Actions name a client by its place here. */
  readonly clients = [
    ...ADDRESSES,
    ...LOOKALIKE_NAMES,
    ...SPELLINGS,
    productKey(this.ids[0]),
    `${this.ids[0]}`,
  ];

  override async begin(): Promise<void> {
    this.ids.push(...HIGH_AND_LOW_IDS);
  }

  get requests(): Request[] {
    return this.callsOf("handleRequest").map((call) => {
      const { status, product } = Object(call.value);
      const value = status === 404 ? null : product;
      return { ...call, id: Number(call.args[1]), status, value };
    });
  }

  get blocks(): CallRecord[] {
    return this.callsOf("blockClient");
  }

  override get reads(): Request[] {
    return this.requests.filter(({ status }) => status !== 403);
  }

  override read(request: Manner & { product: number; client?: number; asText?: boolean }): Promise<void> {
    const { product, client = 0, asText, ...manner } = request;
    const id = this.ids[product];
    return this.perform(manner, (a) => a.handleRequest(this.clients[client], asText ? String(id) : id));
  }

  block({ client, seconds, ...manner }: Manner & { client: number; seconds: number }): Promise<void> {
    return this.perform(manner, (a) => a.blockClient(this.clients[client], seconds));
  }

  /** Blocks every client in turn, each after a request that shows it to be free. */
  async blockEach(isBackwards: boolean): Promise<void> {
    const clients = [...this.clients.keys()];
    for (const client of isBackwards ? clients.toReversed() : clients) {
      await this.read({ on: 1, product: 0, client });
      await this.block({ on: 0, client, seconds: 60 });
      if (!isBackwards) await this.read({ on: 1, product: 0, client });
    }
  }

  /** Waits until `ms` after the end of the first client's latest block. */
  async outwait(ms: number): Promise<void> {
    await this.settle();
    const block = this.blocks.findLast(({ args }) => args[0] === this.clients[0]);
    const leftMs = block ? block.endedAt + Number(block.args[1]) * 1000 + ms - this.world.now : 0;
    // The last stretch is not frozen, so that timers that are due can do their work.
    if (leftMs > 100) await this.leap(leftMs - 50).then(() => this.wait(50));
    else await this.wait(leftMs);
  }
}

const { read, block, blockEach, outwait, appear, wait } = scriptFor<Shop>();
const [on, asText, delayMs] = [between(0, 1), oneOf(false, true), magnitude(1, 600)];
const manner = { ...anyManner(delayMs, 3), asText };
const client = weighted([3, 0], [1, between(1, 2)]);
const request = { on, asText, product: weighted([3, someProduct], [1, ABSENT]) };
const ban = { on, client: 0, seconds: magnitude(1, 400 * 86_400) };
const probe = read(request, 1, 2);

export const ageing = histories("ageing", Shop, {
  count: 8,
  phases: () => [...unusualRow, ...ageingPhases(manner)],
});

const soup: Phase<Shop>[2] = {
  read: [8, { ...request, ...manner, client }],
  settle: [3],
  block: [2, { ...manner, client, seconds: magnitude(1, 700) }],
  wait: [2, magnitude(1, 700_000)],
  change: [1, someProduct],
};

export const mixed = histories("mixed", Shop, { count: 6, phases: () => [[10, 20, soup]] });

const askEarly = read({ ...request, product: ABSENT + 1 });
const arrival = (product: number): Phase<Shop>[] => [
  appear(product),
  wait(1),
  read({ ...request, product }, 2),
];

/** Every id without a row gets one, the last of them after a 404. */
export const newcomers = histories("newcomers", Shop, {
  count: 3,
  phases: () => [
    read({ on, product: 0 }, 2),
    askEarly,
    ...[6, ABSENT, 7, 8, 9, 10, 11].flatMap(arrival),
    appear(ABSENT + 1),
    ...repeated(2, wait(300_050), askEarly),
  ],
});

/** A client is blocked, and then blocked again by an instance that freezes at any point. */
export const blocking = histories("blocking", Shop, {
  count: 4,
  schedules: 3,
  phases: () => [
    probe,
    block({ ...ban, command: sometimes(0.6, slow(delayMs)) }),
    probe,
    block({ ...ban, on: 2, pace: stalling(50, 2) }),
    read({ ...request, client }, 2, 3),
  ],
});

export const lookalikes = [false, true].map((isBackwards) =>
  histories(`lookalikes ${Number(isBackwards)}`, Shop, { count: 1, phases: () => [blockEach(isBackwards)] }),
);

const meanwhile: Phase<Shop> = [
  0,
  3,
  { block: [3, { ...ban, client: oneOf(0, 1) }], wait: [2, magnitude(1, 5000)] },
];

export const lapsing = histories("lapsing", Shop, {
  count: 10,
  phases: () => repeated(2, block(ban), probe, meanwhile, outwait(-100), probe, outwait(100), probe),
});

const crash = block({ ...ban, seconds: magnitude(10, 86_400), pace: crashing(2) });

export const crashes = histories("crashes", Shop, {
  count: 3,
  schedules: 5,
  phases: () => [
    block({ ...ban, seconds: oneOf(1, 5) }, 0, 1),
    crash,
    outwait(100),
    probe,
    block(ban),
    probe,
  ],
});
