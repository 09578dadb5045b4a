import assert from "node:assert/strict";
import fc from "fast-check";
import { Redis } from "ioredis";
import { startRedisServer } from "../../kit/services/redis-server";
import { explore } from "../../kit/sim/explore";
import { onOneInstance } from "../support/one-instance";

const oneOf = fc.constantFrom;
const key = oneOf("a", "b", "c");
const value = oneOf("1", "x", "", "EX", "茶", "*");
// Far enough apart that the real clock, which does move, cannot change which is the greater.
const seconds = oneOf("1000", "5000", "20000", "0", "-5", "1.5", "x", "01000");
const millis = seconds.map((text) => (/^[1-9]\d+$/.test(text) ? `${text}000` : text));
const command = (...parts) =>
  fc
    .tuple(...parts.map((part) => (typeof part === "string" ? fc.constant(part) : part)))
    .map((all) => all.flat());
const setOption = fc.oneof(
  command("EX", seconds),
  command("px", millis),
  oneOf(["NX"], ["XX"], ["GET"], ["KEEPTTL"], ["EX"]),
  command("IFEQ", value),
);

const anyCommand = fc.oneof(
  {
    weight: 4,
    arbitrary: command(
      "set",
      key,
      value,
      fc.array(setOption, { maxLength: 2 }).map((options) => options.flat()),
    ),
  },
  command("setex", key, seconds, value),
  command("psetex", key, millis, value),
  command("expire", key, seconds, oneOf([], ["NX"], ["XX"], ["ZZ"])),
  command("expire", key, oneOf("300", "90000", "-1"), oneOf("GT", "LT")).chain((one) =>
    fc.constant(
      one[2] === "-1"
        ? one
        : [
            "eval",
            "redis.call('PERSIST', KEYS[1]) redis.call('EXPIRE', KEYS[1], 7000) return redis.call('EXPIRE', KEYS[1], ARGV[1], ARGV[2])",
            "1",
            ...one.slice(1),
          ],
    ),
  ),
  command("pexpire", key, millis),
  command(oneOf("expireat", "pexpireat"), key, "5"),
  command("getex", key, fc.oneof(command("EX", seconds), fc.constant(["PERSIST"]))),
  command(
    oneOf("get", "del", "persist", "incr", "exists", "type", "getdel", "hgetall", "lpop", "scard", "xlen"),
    key,
  ),
  command(oneOf("rename", "renamenx", "copy"), key, key),
  command(oneOf("append", "rpush", "sadd", "getset", "setnx"), key, value),
  command("hset", key, value, value),
  command("zadd", key, "1.5", value),
  command("zrange", key, "0", "-1", "WITHSCORES"),
  command("xadd", key, oneOf("5-1", "6-*"), "field", value),
  command("delex", key, "IFEQ", value),
  command(oneOf("ttl", "setex", "get", "expire")),
  command("eval", "return redis.call(unpack(ARGV))", "0", oneOf("set", "setex"), key, seconds, value),
  command(
    "eval",
    "redis.call('SET', KEYS[1], 1, 'EX', 4000) return { 0.9, false, redis.pcall('HGET', KEYS[1], 1).err, #ARGV }",
    "1",
    key,
  ),
  command(
    "eval",
    oneOf(
      "return nil",
      "return true",
      "return {ok='FINE'}",
      "return redis.error_reply('MY own')",
      "return +",
      "return nope",
    ),
    "0",
  ),
  command("eval", "return 1", "2", key),
);

const anyRequest = fc.oneof(
  { weight: 5, arbitrary: anyCommand.map((one) => ["one", [one]]) },
  fc.tuple(oneOf("multi", "pipeline"), fc.array(anyCommand, { minLength: 1, maxLength: 3 })),
);

// The simulator drops a line number that would point into its own wrapper.
const withErrorsAsText = (reply) =>
  reply instanceof Error
    ? reply.message.replace(/, on @user_script:\d+/, "")
    : Array.isArray(reply)
      ? reply.map(withErrorsAsText)
      : reply;

async function transcript(redis, requests) {
  const lines: unknown[] = [];
  for (const [kind, commands] of requests) {
    const sent = kind === "one" ? redis.call(...commands[0]) : redis[kind](commands).exec();
    lines.push(withErrorsAsText(await sent.catch((error) => error)));
    const ttls = await Promise.all(["a", "b", "c"].map((name) => redis.pttl(name)));
    lines.push(ttls.map((ms) => (ms < 0 ? ms : Math.round(ms / 100_000))));
  }
  return lines;
}

describe("the simulator's Redis", () => {
  it("answers seeded random command sequences as a plain Redis does", async () => {
    const server = await startRedisServer();
    const plain = new Redis(server.socketPath);
    try {
      const property = fc.asyncProperty(
        fc.array(anyRequest, { minLength: 10, maxLength: 30 }),
        async (requests) => {
          await plain.flushall();
          assert.deepEqual(
            await onOneInstance(({ redis }) => transcript(redis, requests)),
            await transcript(plain, requests),
          );
        },
      );
      await fc.assert(property, { seed: 7, numRuns: 120 });
    } finally {
      plain.disconnect();
      await server.stop();
    }
  });

  it("answers alike whether or not an earlier schedule has sent the same commands", async () => {
    const sequence = fc.array(anyRequest, { minLength: 1, maxLength: 5 });
    const property = fc.asyncProperty(sequence, sequence, sequence, async (start, one, other) => {
      const { runs } = await explore(async (world) => {
        const requests = [...start, ...world.eachOf([one, [], other, [...one, ...other]])];
        return {
          requests,
          lines: await world.start(({ redis }) => ({ run: () => transcript(redis, requests) })).run(),
        };
      });
      for (const { value } of runs) {
        assert.deepEqual(value.lines, await onOneInstance(({ redis }) => transcript(redis, value.requests)));
      }
    });
    await fc.assert(property, { seed: 7, numRuns: 30 });
  });

  const waysToLive5s = {
    EX: (redis) => redis.set("k", 1, "EX", 5),
    PXAT: (redis) => redis.set("k", 1, "PXAT", Date.now() + 5001),
    "a MULTI": (redis) => redis.multi().set("k", 1).pexpire("k", 5000).exec(),
    RENAME: (redis) => redis.multi().setex("old", 5, 1).rename("old", "k").exec(),
    "a script's undeclared key": (redis) => redis.eval("redis.call('SET', 'k', 1, 'EX', 5)", 0),
    "a script that then fails": (redis) =>
      redis.eval("redis.call('SETEX', 'k', 5, 1) error('no')", 0).catch(() => {}),
    "a script's TIME": (redis) =>
      redis.eval(
        "local t = redis.call('TIME') redis.call('SET', 'k', 1, 'PXAT', t[1] * 1000 + t[2] / 1000 + 5000)",
        0,
      ),
  };
  for (const [way, set] of Object.entries(waysToLive5s)) {
    it(`expires a key on the very millisecond, with ${way}`, async () => {
      const ttls = await onOneInstance(async ({ redis, sleep }) => {
        await set(redis);
        await sleep(4998);
        return [await redis.pttl("k"), await redis.pttl("k")];
      });
      assert.deepEqual(ttls, [1, -2]);
    });
  }

  it("aborts a WATCH on another client's write or an expiry, and on nothing else", async () => {
    const outcomes = await onOneInstance(async ({ redis, sleep }) => {
      const other = redis.duplicate();
      const committed: boolean[] = [];
      for (const meanwhile of [
        () => other.mget("k"),
        () => other.ttl("k"),
        () => other.del("absent"),
        () => other.incr("k"),
        () => sleep(200),
      ]) {
        await redis.set("k", 1, "PX", 100);
        await redis.watch("k", "absent");
        await meanwhile();
        committed.push((await redis.multi().incr("n").exec()) !== null);
      }
      return committed;
    });
    assert.deepEqual(outcomes, [true, true, true, false, false]);
  });

  it("blocks a read until there is data or its time is up", async () => {
    const seen = await onOneInstance(async ({ redis }) => {
      const other = redis.duplicate();
      await other.xadd("s", "*", "n", "old");
      setTimeout(() => other.rpush("q", "job"), 300);
      setTimeout(() => other.xadd("s", "*", "n", "new"), 2000);
      const timed = async (read) => [await read, performance.now()];
      return [
        await timed(redis.blpop("q", 0)),
        await timed(redis.blpop("q", 0.5)),
        await timed(redis.xread("BLOCK", 0, "STREAMS", "s", "$")),
      ];
    });
    assert.deepEqual(seen, [
      [["q", "job"], 302],
      [null, 803],
      [[["s", [["1736154002002-0", ["n", "new"]]]]], 2002],
    ]);
  });

  it("counts a stream's idle times on the virtual clock", async () => {
    const seen = await onOneInstance(async ({ redis, sleep }) => {
      await redis.xgroup("CREATE", "s", "g", "$", "MKSTREAM");
      await redis.xadd("s", "MAXLEN", "~", 10, "*", "n", 1);
      await redis.xreadgroup("GROUP", "g", "first", "STREAMS", "s", ">");
      const claim = async () => (await redis.xautoclaim("s", "g", "second", 60_000, 0))[1].length;
      await sleep(59_997);
      const idle = async () => (await redis.xpending("s", "g", "-", "+", 1))[0].slice(1);
      return [await idle(), await claim(), await claim(), await idle()];
    });
    assert.deepEqual(seen, [["first", 59_998, 1], 0, 1, ["second", 1, 2]]);
  });
});
