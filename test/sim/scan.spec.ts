import assert from "node:assert/strict";
import fc from "fast-check";
import { onOneInstance } from "../support/one-instance";

const kinds = {
  scan: { key: [], add: (redis, name) => redis.set(name, 7), remove: (redis, name) => redis.del(name) },
  sscan: {
    key: ["c"],
    add: (redis, name) => redis.sadd("c", name),
    remove: (redis, name) => redis.srem("c", name),
  },
  hscan: {
    key: ["c"],
    add: (redis, name) => redis.hset("c", name, 7),
    remove: (redis, name) => redis.hdel("c", name),
  },
  zscan: {
    key: ["c"],
    add: (redis, name) => redis.zadd("c", 7, name),
    remove: (redis, name) => redis.zrem("c", name),
  },
};

const named = (prefix, count) => Array.from({ length: count }, (_, index) => `${prefix}:${index}`);
const distinct = (pages) => [...new Set(pages.flat())].sort();
const fill = (redis, kind, names) => Promise.all(names.map((name) => kinds[kind].add(redis, name)));

async function pagesOf(redis, kind, options, afterPage = async (_page) => {}) {
  const pages: string[][] = [];
  let cursor = 0;
  do {
    const [next, items] = await redis.call(kind, ...kinds[kind].key, cursor, ...options);
    const isPairs = /^[hz]/.test(kind) && !options.includes("NOVALUES");
    if (isPairs) assert.ok(items.every((item, index) => (item === "7") === (index % 2 === 1)));
    pages.push(items.filter((_, index) => !isPairs || index % 2 === 0));
    await afterPage(pages.at(-1));
    // Code may keep a cursor as a small integer, as it can Redis's.
    cursor = next | 0;
  } while (cursor !== 0);
  return pages;
}

const anyScan = fc.record({
  kind: fc.constantFrom(...Object.keys(kinds)),
  prefix: fc.nat().map((n) => `p${n}`),
  matching: fc.integer({ min: 2, max: 40 }),
  others: fc.constantFrom(0, 1, 60),
  count: fc.constantFrom(1, 2, 10, 35, 1000, 1e12),
});

describe("a scan in the simulator", () => {
  it("always has an empty page and a repeat, gives every match, and takes about n/COUNT pages", async () => {
    const property = fc.asyncProperty(anyScan, async ({ kind, prefix, matching, others, count }) => {
      const wanted = named(prefix, matching);
      const pages = await onOneInstance(async ({ redis }) => {
        await fill(redis, kind, [...wanted, ...named("other", others)]);
        return pagesOf(redis, kind, ["MATCH", "p*", "COUNT", count]);
      });
      assert.deepEqual(distinct(pages), wanted.toSorted());
      assert.deepEqual(pages[0], []);
      assert.ok(pages.flat().length > matching, "nothing was repeated");
      for (const page of pages) assert.equal(new Set(page).size, page.length);
      const fewest = Math.ceil((matching + others) / count);
      assert.ok(pages.length > fewest && pages.length <= fewest + 2, `${pages.length} pages`);
    });
    await fc.assert(property, { seed: 7, numRuns: 100 });
  });

  it("gives every element that stays, while others come and go", async () => {
    const property = fc.asyncProperty(anyScan, async ({ kind, prefix, matching, others, count }) => {
      const [wanted, leaving, coming] = [named(prefix, matching), named("old", others), named("new", 30)];
      const pages = await onOneInstance(async ({ redis }) => {
        await fill(redis, kind, [...wanted, ...leaving]);
        return pagesOf(redis, kind, ["COUNT", count], async (page) => {
          await Promise.all(
            [...page, ...leaving.splice(0, 9)].map((name) => kinds[kind].remove(redis, name)),
          );
          await fill(redis, kind, coming.splice(0, 4));
        });
      });
      assert.deepEqual(
        distinct(pages).filter((name) => name.startsWith("p")),
        wanted.toSorted(),
      );
    });
    await fc.assert(property, { seed: 7, numRuns: 50 });
  });

  it("has pages both shorter and longer than COUNT, and empty ones where TYPE filters", async () => {
    const [all, hashes, fields] = await onOneInstance(async ({ redis }) => {
      await fill(redis, "scan", named("p", 100));
      await fill(redis, "hscan", ["a", "b", "c"]);
      return [
        await pagesOf(redis, "scan", []),
        await pagesOf(redis, "scan", ["TYPE", "hash"]),
        await pagesOf(redis, "hscan", ["NOVALUES"]),
      ];
    });
    assert.ok(all.some(({ length }) => length > 10) && all.some(({ length }) => length > 0 && length < 10));
    assert.deepEqual([hashes.length, hashes.flat()], [12, ["c", "c"]]);
    assert.deepEqual(distinct(fields), ["a", "b", "c"]);
  });

  it("gives a script the same pages", async () => {
    const lua = `local pages, cursor = {}, 0
      repeat
        local reply = redis.call('SCAN', cursor, 'COUNT', 5)
        cursor, pages[#pages + 1] = tonumber(reply[1]), reply[2]
      until cursor == 0
      return pages`;
    const [direct, scripted] = await onOneInstance(async ({ redis }) => {
      await fill(redis, "scan", named("p", 30));
      return [await pagesOf(redis, "scan", ["COUNT", 5]), await redis.eval(lua, 0)];
    });
    assert.deepEqual(scripted, direct);
  });
});
