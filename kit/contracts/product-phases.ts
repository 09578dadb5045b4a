import {
  between,
  choiceOf,
  magnitude,
  oneOf,
  weighted,
  type Choice,
  type Shape,
} from "../histories/generators";
import type { Phase } from "../histories/histories";
import type { Manner } from "../histories/manner";
import type { Changes } from "../shop/types";
import type { ProductScene } from "./product-scene";

type ShopPhase = Phase<
  Pick<ProductScene<never>, "read" | "settle" | "age" | "wait" | "evict" | "change" | "editRow">
>;

export const HOUR_MS = 3_600_000;

/** A place in a scene's `ids` that has a row: mostly the first, so that calls meet. */
export const someProduct: Choice<number> = weighted([3, 0], [1, between(1, 3)]);

export const someChanges: Choice<Changes> = weighted<Changes>(
  [1, between(100, 999).map((price) => ({ price }))],
  [
    1,
    oneOf<Changes>({ name: "Renamed" }, { price: 0 }, { name: "" }, { name: 'null "商品" {}', price: 9.95 }),
  ],
);

/** Reads, while entries age, expire at any point of a read, and fall behind the database. */
export const readingPhase = (read: Shape<Manner & { product: number }>): ShopPhase => [
  4,
  14,
  {
    read: [6, read],
    settle: [3],
    age: [2, { product: someProduct, leftMs: magnitude(0, 500_000) }],
    wait: [1, magnitude(1, 3 * HOUR_MS)],
    evict: [1, someProduct],
    change: [1, someProduct],
  },
];

/** A product is cached, and read again when its entry is old or is about to expire in the middle of that read. */
export const ageingPhases = (manner: Shape<Manner>): ShopPhase[] => {
  const read: ShopPhase = [1, 1, { read: [1, { on: 0, product: 0 }] }];
  const leftMs = weighted([2, between(1, 5)], [3, magnitude(100, 590_000)]);
  const again: ShopPhase[] = [
    [1, 1, { settle: [1] }],
    [1, 1, { age: [1, { product: 0, leftMs }] }],
    [1, 1, { read: [1, choiceOf(manner).map((how) => ({ ...how, product: 0 }))] }],
  ];
  return [read, ...again, ...again, ...again];
};

/** A read of the first product once everything has ended, to see what was left behind. */
export const lastRead: ShopPhase[] = [
  [1, 1, { settle: [1] }],
  [1, 1, { read: [1, { on: between(0, 1), product: 0 }] }],
];

/** For a lab without updates: the first product may get a price of 0, say, before anything is cached. */
export const unusualRow: ShopPhase[] = [
  [1, 1, { editRow: [1, { product: 0, changes: someChanges }] }],
  [1, 1, { settle: [1] }],
];
