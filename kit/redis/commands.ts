export type Argument = string | Buffer;

export interface RedisCommand {
  /** In lower case. */
  name: string;
  args: Argument[];
}

const words = (text: string): string[] => text.trim().split(/\s+/);

/** Commands whose answer depends on the clock or on chance. They run through the virtual-time script. */
export const VIRTUALISED: ReadonlySet<string> = new Set(
  words(`set setex psetex getex expire pexpire expireat pexpireat ttl pttl expiretime pexpiretime time
    rename renamenx copy keys scan hscan sscan zscan randomkey spop srandmember sinter sunion sdiff
    xadd xreadgroup xclaim xautoclaim xpending blpop brpop blmove brpoplpush blmpop bzpopmin bzpopmax bzmpop`),
);

export const SUBSCRIPTIONS: ReadonlySet<string> = new Set(
  words("subscribe psubscribe unsubscribe punsubscribe"),
);

export const SCRIPT_RUNS: ReadonlySet<string> = new Set(words("eval evalsha eval_ro evalsha_ro"));

/** Matches the commands that draw at random, and any script that might. */
export const USES_CHANCE: RegExp = /rand|spop/i;

const PASSED_THROUGH = words(`
  ping echo dbsize publish multi exec discard watch unwatch
  del delex digest unlink exists type touch persist
  get getset getdel getrange setrange setnx mget mset msetnx append strlen incr incrby incrbyfloat decr decrby
  setbit getbit bitcount bitpos bitop bitfield bitfield_ro pfadd pfcount pfmerge
  hset hsetnx hmset hget hmget hgetall hgetdel hdel hexists hincrby hincrbyfloat hkeys hvals hlen hstrlen
  lpush rpush lpushx rpushx lpop rpop lmpop llen lrange lindex linsert lset lrem ltrim lpos lmove rpoplpush
  sadd srem scard smembers sismember smismember smove sintercard sinterstore sunionstore sdiffstore
  zadd zrem zcard zcount zscore zmscore zincrby zrank zrevrank zpopmin zpopmax zmpop zlexcount
  zrange zrevrange zrangebyscore zrevrangebyscore zrangebylex zrevrangebylex zrangestore
  zremrangebyscore zremrangebyrank zremrangebylex zunion zinter zdiff zunionstore zinterstore zdiffstore
  xread xrange xrevrange xlen xdel xtrim xack xackdel xdelex xgroup`);

/** Everything that simulated code may send, bar SCRIPT LOAD and SCRIPT EXISTS, which the host answers. */
export const ALLOWED: ReadonlySet<string> = new Set([
  ...VIRTUALISED,
  ...SUBSCRIPTIONS,
  ...SCRIPT_RUNS,
  ...PASSED_THROUGH,
]);

const UNSUPPORTED: [RegExp, string][] = [
  [/^h(p?expire(at|time)?|p?ttl|persist|getex|setex)$/, "a key with its own TTL in place of a field's TTL"],
  [/^msetex$/, "SET with PX for each key, in a MULTI"],
  [/^(hrandfield|zrandmember)$/, "Math.random() on the result of HKEYS or ZRANGE"],
  [/^(function|fcall|fcall_ro)$/, "EVAL or defineCommand"],
  [/^(ssubscribe|sunsubscribe|spublish)$/, "SUBSCRIBE and PUBLISH"],
  [/^xinfo$/, "XPENDING or XLEN"],
  [/^(sort|sort_ro)$/, "a sorted set"],
  [/^(dump|restore)$/, "COPY"],
  [/^(increx|gcra)$/, "INCR and PEXPIRE in a script"],
  [/^(bf|cf|cms|topk|json|ts|ft)\./, "core commands such as SETBIT and BITFIELD"],
];

/** For a sound command that cannot be simulated, what to use instead. */
export function alternativeTo(name: string): string | undefined {
  return UNSUPPORTED.find(([pattern]) => pattern.test(name))?.[1];
}
