// Each body runs in the sandbox and on real ioredis, and must return the same. Its key names what it covers.
// Its helpers are in test/support/real-ioredis.ts.

const FILL = `for (const n of [1, 2, 3, 4, 5]) await redis.multi().set("k" + n, n).hset("h", "f" + n, n).sadd("s", "m" + n).zadd("z", n, "m" + n).exec();
  const all = async (stream) => { const seen = new Set(); for await (const page of stream) for (const item of page) seen.add(typeof item + item); return [...seen].sort(); };`;

export const CLIENT = {
  "call callBuffer send_command": `
    return [await redis.call("hset", "h", { a: 1 }), await redis.callBuffer("hget", ["h", "a"]), await redis.send_command("HLEN", "h"), await outcome(redis.call("get"))];`,
  "sentinel sentinelBuffer getBuiltinCommands": `return [typeof redis.sentinel, typeof redis.sentinelBuffer, redis.getBuiltinCommands()];`,
  "status mode isCluster options": `
    await redis.subscribe("news"); const { keyPrefix, db, lazyConnect, enableOfflineQueue, maxRetriesPerRequest, commandTimeout } = redis.duplicate({ commandTimeout: 900 }).options;
    return [redis.status, redis.mode, redis.isCluster, keyPrefix, db, lazyConnect, enableOfflineQueue, maxRetriesPerRequest, commandTimeout, typeof redis.noSuchThing];`,
  duplicate: `
    const copy = redis.duplicate({ keyPrefix: "a:" }); const log = watch(copy); await copy.set("k", 1); await copy.duplicate().set("l", 1);
    await redis.duplicate({ ...redis.options }).set("m", 1); return [log, (await redis.keys("*")).sort()];`,
  "disconnect connect": `
    const copy = await ready(); const log = watch(copy); const sent = outcome(copy.incr("n")); copy.disconnect(); log.push(copy.status);
    const tooSoon = [outcome(copy.connect()), outcome(copy.incr("n"))]; await next(copy, "end"); log.push(await outcome(copy.ping()));
    const again = copy.connect(); log.push(copy.status); await again; return [log, await sent, await Promise.all(tooSoon), await copy.get("n")];`,
  end: `const log = watch(redis); redis.end(); await next(redis, "end"); await new Promise((resolve) => redis.connect(resolve)); return log;`,
  quit: `
    const log = watch(redis); const replies = [redis.incr("n"), redis.quit(), redis.incr("n")].map(outcome); await next(redis, "end");
    await redis.connect(); return [log, await Promise.all(replies), await redis.get("n")];`,
  "pipeline multi exec": `
    await redis.multi([], { pipeline: false }); const queued = [await redis.incr("n"), await outcome(redis.multi({ pipeline: false }))];
    return [queued, await redis.exec(), await outcome(redis.exec()), await redis.pipeline([["get", "n"]]).exec(), await redis.multi([["get", "n"]]).exec()];`,
  defineCommand: `
    redis.defineCommand("first", { lua: "return {KEYS[1], ARGV[1]}" }); redis.defineCommand("get", { numberOfKeys: 0, lua: "return 7" });
    return [await redis.first(1, ["k", "v"]), await redis.firstBuffer(1, "k", "v"), await redis.get(), await redis.pipeline().firstBuffer(1, "k").exec(), typeof redis.duplicate().first];`,
  "scanStream scanBufferStream": `${FILL} return [await all(redis.scanStream({ match: "k*", count: 2 })), await all(redis.scanBufferStream({ type: "hash" })), await all(redis.scanStream())];`,
  "hscanStream hscanBufferStream": `${FILL} return [await all(redis.hscanStream("h", { noValues: true })), await all(redis.hscanBufferStream("h")), await all(redis.hscanStream("none"))];`,
  "sscanStream sscanBufferStream": `${FILL} return [await all(redis.sscanStream("s", { match: "m[12]" })), await all(redis.sscanBufferStream("s"))];`,
  "zscanStream zscanBufferStream": `${FILL} return [await all(redis.zscanStream("z")), await all(redis.zscanBufferStream("z", { count: 1 }))];`,
  "on addListener prependListener once prependOnceListener emit": `
    const log = []; const note = (name) => function (...args) { log.push([name, this === redis, ...args]); };
    redis.on("newListener", (event) => log.push(event));
    redis.on("x", note("on")).addListener("x", note("add")).prependListener("x", note("first")).once("x", note("once")).prependOnceListener("x", note("first once"));
    return [redis.emit("x", 1, 2), redis.emit("x"), redis.emit("y"), log];`,
  "off removeListener removeAllListeners listeners rawListeners listenerCount eventNames": `
    const log = []; const a = () => {}, b = () => {}; const count = () => log.push([redis.listenerCount("x"), redis.listenerCount("x", a), redis.eventNames().includes("x")]);
    redis.on("removeListener", (event, listener) => log.push([event, listener === a])); redis.on("x", a).on("x", a).once("x", b); count();
    log.push(redis.listeners("x")[2] === b, redis.rawListeners("x")[2].listener === b); redis.listeners("x").pop();
    redis.off("x", a); count(); redis.removeListener("x", b); count(); redis.removeAllListeners("x"); count(); return log;`,
  "setMaxListeners getMaxListeners": `return [redis.getMaxListeners(), redis.setMaxListeners(0).getMaxListeners()];`,
};

export const PIPELINE = {
  "length isPipeline redis addBatch": `
    const batch = redis.pipeline().addBatch([["incr", "n"], ["get", "n"]]);
    return [batch.length, redis.multi().get("n").length, batch.isPipeline, batch.redis === redis, await batch.exec()];`,
  "call callBuffer send_command sentinel sentinelBuffer": `
    const batch = redis.pipeline().call("set", "k", 1).callBuffer("get", "k").send_command("del", ["k"]);
    return [await batch.exec(), typeof batch.sentinel, typeof batch.sentinelBuffer];`,
  "exec multi": `
    const log = []; const note = (error, value) => log.push(error ? shown(error) : value);
    await redis.pipeline().set("k", "x", note).incr("k", note).multi().get("k", note).exec(note).exec();
    await redis.multi().get("k", note).exec(note); return [log, pairs(await redis.multi().incr("k").get("k").exec())];`,
};

export const STREAM = {
  "pause resume isPaused readableFlowing readableEnded": `${FILL}
    const stream = redis.scanStream({ count: 1 }); const seen = new Set(); let busy = 0, most = 0; const log = [stream.readableFlowing];
    stream.on("data", (keys) => { stream.pause(); most = Math.max(most, ++busy); for (const key of keys) seen.add(key); setTimeout(() => { busy--; stream.resume(); }, 3); });
    log.push(stream.isPaused(), stream.readableFlowing); stream.on("end", () => log.push("end", stream.readableEnded)); await next(stream, "close");
    return [log, most, [...seen].sort()];`,
  "destroy destroyed": `${FILL}
    const log = []; const stream = redis.scanStream({ count: 1 });
    for (const event of ["end", "error", "close"]) stream.on(event, (error) => log.push(event, error?.message));
    stream.on("data", () => log.push("data", stream.destroy(new Error("enough")).destroyed)); await next(stream, "close"); await sleep(10);
    const left = redis.scanStream({ count: 1 }); for await (const page of left) break; return [log, left.destroyed, await outcome(all(left))];`,
  close: `${FILL} const stream = redis.scanStream({ count: 1 }); let pages = 0; stream.on("data", () => { pages++; stream.close(); }); await next(stream, "end"); return pages;`,
  toArray: `${FILL} return [[...new Set((await redis.scanStream().toArray()).flat())].sort(), await outcome(all(redis.sscanStream("h"))), shown(await next(redis.sscanStream("h").resume(), "error"))];`,
};

const WITHOUT_EFFECT = {
  connectionName: "cache",
  keepAlive: 1000,
  noDelay: false,
  family: 4,
  connectTimeout: 5000,
  disableClientInfo: true,
  clientInfoTag: "lab",
  enableReadyCheck: false,
  maxLoadingRetryTime: 100,
  showFriendlyErrorStack: true,
  readOnly: true,
  offlineQueue: false,
  commandQueue: false,
  blockingTimeoutGrace: 5,
  maintNotifications: "disabled",
  maintEndpointType: "none",
  maintRelaxedCommandTimeout: 5,
  maintRelaxedSocketTimeout: 5,
  // These are read only where there are sentinels.
  name: "main",
  role: "slave",
  natMap: {},
  preferredSlaves: [],
  failoverDetector: true,
  updateSentinels: false,
  enableTLSForSentinelMode: true,
  sentinelTLS: {},
  sentinelUsername: "me",
  sentinelPassword: "secret",
  sentinelCommandTimeout: 5,
  sentinelMaxConnections: 1,
  sentinelRetryStrategy: null,
  sentinelReconnectStrategy: null,
};

export const OPTIONS = {
  ...Object.fromEntries(
    Object.entries(WITHOUT_EFFECT).map(([name, value]) => [
      name,
      `const copy = redis.duplicate({ ${name}: ${JSON.stringify(value)}, db: 0, protocol: 3 }); const log = watch(copy);
      return [await copy.incr("n"), await outcome(copy.lpop("n")), log, copy.options.${name}];`,
    ]),
  ),
  keyPrefix: `
    const copy = redis.duplicate({ keyPrefix: "p:" }); copy.defineCommand("key", { numberOfKeys: 1, lua: "return KEYS[1]" });
    await copy.pipeline().mset({ a: 1, b: 2 }).exec(); return [await copy.key("k"), (await redis.keys("*")).sort()];`,
  scripts: `const copy = redis.duplicate({ scripts: { seven: { numberOfKeys: 0, lua: "return 7" } } }); return [await copy.seven(), await copy.duplicate().seven()];`,
  stringNumbers: `
    const copy = redis.duplicate({ stringNumbers: true });
    return [await copy.incr("n"), await copy.multi().incr("n").exec(), await copy.eval("return {1, {2}}", 0), await copy.subscribe("news")];`,
  commandTimeout: `
    const copy = await ready({ commandTimeout: 150 }); const quick = await copy.ping();
    const slow = await Promise.all([outcome(copy.blpop("list", 0)), outcome(copy.incr("n")), copy.pipeline().incr("n").exec().then(pairs)]);
    await redis.rpush("list", 1); return [quick, slow, await copy.get("n")];`,
  lazyConnect: `
    const [a, b, c] = [1, 2, 3].map(() => redis.duplicate({ lazyConnect: true })); const logs = [a, b, c].map(watch); await sleep(5);
    await a.connect(); const sent = b.ping(); const status = b.status; await sent; c.disconnect(); const ended = c.status; await sleep(5); return [logs, status, ended];`,
  enableOfflineQueue: `
    const hasty = redis.duplicate({ enableOfflineQueue: false }); const log = [await outcome(hasty.ping())]; await next(hasty, "ready"); log.push(await hasty.ping());
    const patient = await ready({ enableOfflineQueue: true, maxRetriesPerRequest: 20 }); const closed = [hasty, patient].map((client) => next(client, "close"));
    await down(); await Promise.all(closed); log.push(await outcome(hasty.ping())); const queued = patient.incr("n"); await up(); return [log, await queued];`,
  maxRetriesPerRequest: `
    const [few, endless] = await Promise.all([2, null].map((maxRetriesPerRequest) => ready({ maxRetriesPerRequest, retryStrategy: () => 30 })));
    let closes = 0; few.on("close", () => closes++); const closed = [few, endless].map((client) => next(client, "close")); await down(); await Promise.all(closed);
    const kept = endless.incr("n"); const lost = await outcome(few.incr("n")); await sleep(1); const attempts = closes; await up(); return [lost, attempts, await kept];`,
  retryStrategy: `
    const asked = []; const clients = await Promise.all([null, () => null, (n) => (asked.push(n) < 3 ? 5 : undefined)].map((retryStrategy) => ready({ retryStrategy })));
    const logs = clients.map(watch); const ended = clients.map((client) => next(client, "end")); await down(); await Promise.all(ended); await up();
    return [logs, asked, await outcome(clients[2].ping())];`,
  autoResubscribe: `
    const heard = []; const clients = await Promise.all([true, false].map((autoResubscribe) => ready({ autoResubscribe })));
    for (const client of clients) await client.on("message", () => heard.push(client.options.autoResubscribe)).subscribe("news");
    const back = [redis, ...clients].map((client) => next(client, "ready")); await down(); await up(); await Promise.all(back);
    for (const client of clients) await client.ping(); const count = await redis.publish("news", 1); for (const client of clients) await client.ping(); return [count, heard];`,
  autoResendUnfulfilledCommands: `
    const [resends, not] = await Promise.all([true, false].map((autoResendUnfulfilledCommands) => ready({ autoResendUnfulfilledCommands, maxRetriesPerRequest: null })));
    const waits = [resends.blpop("a", 0), not.blpop("b", 0)].map((wait) => wait.catch(() => "rejected")); await sleep(20);
    const back = next(redis, "ready"); await down(); await up(); await back; await redis.multi().rpush("a", 1).rpush("b", 1).exec(); return Promise.all(waits);`,
  disconnectTimeout: `
    const copy = await ready({ disconnectTimeout: 10 }); const wait = outcome(copy.blpop("list", 0)); copy.disconnect(); await next(copy, "end"); return wait;`,
  "enableAutoPipelining autoPipeliningIgnoredCommands": `
    const copy = await ready({ enableAutoPipelining: true, autoPipeliningIgnoredCommands: ["lpush"] });
    const sent = [copy.rpush("order", "auto"), copy.pipeline().rpush("order", "own").exec(), copy.lpush("order", "ignored"), outcome(copy.incr("order"))];
    return [await Promise.all(sent), await copy.lrange("order", 0, -1)];`,
};

export const SITUATIONS = {
  "errors from Redis": `
    await redis.set("k", "x"); const error = await redis.incrby("k", 2).catch((thrown) => thrown);
    return [shown(error), await outcome(redis.multi().get("k").get().set("k").exec()), await outcome(redis.evalsha("0".repeat(40), 0))];`,
  "arguments that change after the call": `
    const keys = ["a", "b"], fields = { f: 1 }, map = new Map([["m", 1]]), bytes = Buffer.from("x"); class Key { toString() { return "made"; } }
    const batch = redis.pipeline().mset(keys).hset("h", fields).mset(map).set("bytes", bytes).set(new Key(), [[1, 2]]);
    const direct = redis.set("direct", bytes); keys.length = 0; fields.f = 2; map.clear(); bytes[0] = 121; await batch.exec(); await direct;
    return [await redis.mget("a", "m", "bytes", "direct", "made"), await redis.hgetall("h")];`,
  "more arguments than a stack holds": `return redis.exists(Array(150_000).fill("k"));`,
  "a reconnection that the code asks for": `const log = watch(redis); redis.disconnect(true); await next(redis, "ready"); return [log, await redis.ping()];`,
  "a client that is closed while it connects": `const copy = redis.duplicate(); const sent = outcome(copy.set("k", 1)); copy.disconnect(); await next(copy, "end"); return [await sent, await redis.get("k")];`,
  "an outage": `
    const log = watch(redis); const failed = next(redis, "error"); await down(); await failed; const back = next(redis, "ready"); await up(); await back;
    return [log.slice(0, 3), log.slice(-3)];`,
  "a watch that ends with its connection": `
    const copy = await ready(); await copy.watch("k"); await copy.quit(); await next(copy, "end"); await copy.connect(); await redis.set("k", 1); return copy.multi().get("k").exec();`,
};
