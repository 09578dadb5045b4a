import {
  alone,
  between,
  crashing,
  fields,
  histories,
  magnitude,
  oneOf,
  overlapping,
  racing,
  slow,
  sometimes,
} from "cachelab/spec";
import { stalling, weighted, type Manner, type Phase, type Shape } from "cachelab/spec";
import { Shop, type Stock } from "./shop";

const MOST_STEPS_WATCHED = 40;

/** A shop in which many creators, each on its own instance, meet one rebuild at different steps of theirs. */
class CrowdedShop extends Shop {
  /** Some creates begin first and wait with their insert on its way. At a point of the rebuild, each takes its number of steps. */
  async interleave({ early, late }: { early: number[]; late: number[] }): Promise<void> {
    const { world } = this;
    const creators = [...early, ...late].map((steps, index) => ({
      steps,
      on: 2 + index,
      product: 4 + index,
    }));
    const pace = { kind: "overlapping" } as const;
    await this.nextHour();
    for (const { on, product } of creators.slice(0, early.length)) {
      const writes = world.db.writes;
      await this.create({ on, product, pace });
      await world.until(() => world.db.writes > writes, 20);
      world.pause(this.instance(on));
    }
    await this.rebuild({ on: 0, pace: { kind: "partway", after: 3 } });
    const rebuild = this.calls.at(-1)!;
    world.pause(this.instance(0));
    for (const [index, { steps, on, product }] of creators.entries()) {
      if (index >= early.length) await this.create({ on, product, pace });
      const [create] = this.createsOf(this.idAt(product));
      const taken = world.steps(this.instance(on)).length;
      if (index < early.length) world.resume(this.instance(on));
      await world.until(
        () => create.state !== "running" || world.steps(this.instance(on)).length >= taken + steps,
        20,
      );
      world.pause(this.instance(on));
    }
    const finished = creators.filter(
      ({ product }) => this.createsOf(this.idAt(product))[0].state === "resolved",
    );
    for (let step = 0; step < MOST_STEPS_WATCHED && rebuild.state === "running"; step++) {
      await world.stepOnce(this.instance(0));
      for (const { product } of finished.slice(0, 2)) await this.ask({ on: 1, product });
    }
    for (const on of [0, ...creators.map((each) => each.on)]) world.resume(this.instance(on));
  }
}

const once = (actions: Phase<Shop>[2]): Phase<Shop> => [1, 1, actions];
const perhaps = (actions: Phase<Shop>[2]): Phase<Shop> => [0, 1, actions];
const on = between(0, 1);
const OLD = 3;
const product = between(0, 2);
const stallMs = weighted([1, magnitude(1, 90_000)], [1, 90_000]);

const tiny: Stock = { products: 2, first: 5000, stride: 2 };
const rebuilt = once({ rebuild: [1, { on: 0 }] });
const warm = [rebuilt, once({ nextHour: [1] })];
const probed = once({ probe: [1, 1] });
const created = once({ create: [1, { on: 1, product }] });
const asked = once({ ask: [1, { on, product: OLD }] });
const counted = once({ census: [1, { on: 1 }] });
const forgotten = once({ sample: [1, { kind: "deleted", on: 1 }] });

const down = once({
  askWhileDown: [1, { on: 1, product: oneOf(OLD, 9), timeoutMs: oneOf(0, 3000), skip: 0 }],
});
const goingDown = once({ askWhileDown: [1, { on: 1, product: OLD, timeoutMs: 0, skip: between(1, 3) }] });

export const unready = histories("unready", Shop, {
  count: 2,
  setting: tiny,
  phases: () => [
    asked,
    created,
    probed,
    down,
    rebuilt,
    probed,
    down,
    goingDown,
    down,
    once({ leap: [1, 60_000] }),
  ],
});

const sizes = (id: string, count: number, setting: Shape<Stock>, isFull: boolean): typeof unready =>
  histories<Shop, Stock>(id, Shop, {
    count,
    setting,
    phases: () => [
      probed,
      rebuilt,
      once({ census: [1, { on: 1, isFull }] }),
      once({ delete: [1, { count: isFull ? 40 : oneOf(300, 30), on: 1 }] }),
      once({ rebuild: [1, { on }] }),
      counted,
      forgotten,
      once({ sample: [1, { kind: isFull ? "absent" : "probe", on: 1 }] }),
    ],
  });

export const fullShop = sizes("full-shop", 1, { products: 300, first: 1, stride: 1 }, true);
export const anyShop = sizes(
  "any-shop",
  3,
  { products: oneOf(24, 100, 101), first: oneOf(100, 2 ** 32 - 50), stride: oneOf(1, 37) },
  false,
);

/** Bitmaps that are never deleted show only after a few rounds. */
export const hours = histories("hours", Shop, {
  count: 1,
  setting: { ...tiny, products: 0 },
  phases: () =>
    Array.from({ length: 5 }, () => [rebuilt, probed, once({ rebuild: [1, { on }] }), created]).flat(),
});

const meanwhile = (builder: number): Phase<Shop>[] => [
  once({ probe: [1, builder] }),
  once({ ask: [1, { on: builder, product: 0 }] }),
  once({ create: [1, { on: builder, product: 0 }] }),
  once({ ask: [1, { on: builder, product: 0 }] }),
];

export const stalledRebuild = histories("stalled-rebuild", Shop, {
  count: 1,
  schedules: 9,
  setting: tiny,
  phases: () => [...warm, once({ rebuild: [1, { on: 0, pace: stalling(90_000) }] }), ...meanwhile(1)],
});

/** Calls come to any instance, the builder included, early or late in a slow query. */
export const slowRebuild = histories("slow-rebuild", Shop, {
  count: 5,
  setting: tiny,
  phases: () => [
    [0, 1, { rebuild: [2, { on }] }],
    once({ rebuild: [1, { on: 0, pace: overlapping, query: slow(90_000) }] }),
    once({ wait: [1, oneOf(10, 89_000)] }),
    ...meanwhile(0),
    once({ create: [1, { on: 1, product: 1 }] }),
  ],
});

export const interleaved = histories("interleaved", CrowdedShop, {
  count: 1,
  schedules: 14,
  setting: tiny,
  phases: () => [rebuilt, [1, 1, { interleave: [1, { early: [1, 2, 3, 20], late: [2, 3, 4] }] }]],
});

const pace = weighted([1, alone], [2, racing], [3, stalling(stallMs)]);

export const mixed = histories("mixed", Shop, {
  count: 7,
  setting: tiny,
  phases: () => [
    perhaps({ rebuild: [1, { on }] }),
    ...[1, 2].flatMap((): Phase<Shop>[] => [
      once({ nextHour: [1] }),
      once({
        create: [3, { on: 2, product, pace, query: sometimes(0.5, slow(stallMs)) }],
        delete: [1, { count: 1 }],
      }),
      once({ rebuild: [1, { on: 0, pace }] }),
      [
        2,
        4,
        {
          create: [3, { on: 1, product: between(0, 3), pace }],
          ask: [3, { on: 3, product: between(0, 3) }],
          wait: [1, stallMs],
        },
      ],
    ]),
  ],
});

export const stalledRead = histories("stalled-read", Shop, {
  count: 1,
  schedules: 5,
  setting: tiny,
  phases: () =>
    [rebuilt, once({ loseData: [1] })].flatMap((event) => [
      ...warm,
      probed,
      once({ ask: [1, { on: 1, product: OLD, pace: stalling(100, 2) }] }),
      event,
    ]),
});

const failing = { on: 0, query: { fail: true, times: 1e6 } };
const crashed = { on: 0, pace: crashing() };
const mended = [counted, probed, created, once({ delete: [1, { count: 24 }] }), rebuilt, counted, forgotten];

export const failedRebuild = histories("failed-rebuild", Shop, {
  count: 1,
  setting: { ...tiny, products: 104 },
  phases: () => [
    rebuilt,
    once({ rebuild: [1, failing] }),
    once({ rebuild: [1, { ...failing, query: { ...failing.query, skip: 1 } }] }),
    ...mended,
  ],
});

export const crashedRebuild = histories("crashed-rebuild", Shop, {
  count: 1,
  schedules: 9,
  setting: { ...tiny, products: 26 },
  phases: () => [rebuilt, once({ rebuild: [1, crashed] }), ...mended],
});

export const manyBroken = histories("many-broken", Shop, {
  count: 2,
  setting: tiny,
  phases: () => [
    perhaps({ rebuild: [1, { on }] }),
    ...Array.from({ length: 5 }, (): Phase<Shop>[] => [
      once({ rebuild: [1, weighted<Manner>([1, failing], [2, fields<Manner>(crashed)])] }),
      once({ probe: [1, 1], create: [1, { on: 1, product }] }),
    ]).flat(),
    rebuilt,
  ],
});

const afterLoss = [asked, created, asked, rebuilt, probed];

export const losses = histories("losses", Shop, {
  count: 1,
  schedules: 7,
  setting: tiny,
  phases: () => [
    ...warm,
    probed,
    created,
    once({ evict: [1] }),
    ...afterLoss,
    once({ create: [1, { on: 2, product: 5, pace: stalling(100, 3) }] }),
    once({ loseData: [1] }),
    once({ settle: [1] }),
    ...afterLoss,
  ],
});

export const lossInRebuild = histories("loss-in-rebuild", Shop, {
  count: 2,
  schedules: 8,
  setting: tiny,
  phases: () => [
    perhaps({ rebuild: [1, { on: 0 }] }),
    once({ rebuild: [1, { on: 0, pace: stalling(100) }] }),
    once({ create: [1, { on: 1, product: 0 }] }),
    once({ loseData: [1] }),
    once({ create: [1, { on: 1, product: 1 }] }),
    once({ settle: [1] }),
    asked,
    once({ ask: [1, { on: 1, product: 0 }] }),
    rebuilt,
  ],
});

export const crashedCreator = histories("crashed-creator", Shop, {
  count: 1,
  schedules: 7,
  setting: tiny,
  phases: () => [
    ...warm,
    once({ create: [1, { on: 1, product, pace: crashing(3) }] }),
    once({ leap: [1, 3_000_000] }),
  ],
});
