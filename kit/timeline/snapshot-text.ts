import { printable } from "../services/text";
import type { Snapshot } from "../sim/events";
import { describeValue } from "./describe";

/** Redis and the products table as a few lines of text. */
export function snapshotLines({ keys, keyCount, products }: Snapshot): string[] {
  const entries = keys.map(
    ({ key, value, ttlMs }) =>
      `${describeValue(key)} = ${describeValue(value)}  (${ttlMs === null ? "no TTL" : `TTL ${ttlMs / 1000} s`})`,
  );
  if (keyCount > keys.length) entries.push(`… and ${keyCount - keys.length} more keys`);
  const rows = products.map((product) => `product ${product.id} = ${describeValue(product)}`);
  const section = (name: string, lines: string[]): string[] =>
    (lines.length > 0 ? lines : ["(empty)"]).map(
      (line, index) => (index === 0 ? name : "").padEnd(10) + printable(line),
    );
  return [...section("Redis", entries), ...section("Database", rows)];
}
