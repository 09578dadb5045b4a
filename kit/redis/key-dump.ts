import type { Reply } from "./link";
import { FAR } from "./virtual-time-lua";

export interface StoredKey {
  type: string;
  /** The text of a string, cut short if it is huge. Other types have none. */
  text: string | undefined;
  /** In Unix milliseconds of virtual time. Infinity for a key with no TTL. */
  expiresAt: number;
}

/** Lists every key. It needs no clock, so its reply can be remembered for as long as nothing is written. */
export const DUMP_KEYS = `
local keys = {}
for i, key in ipairs(redis.call('KEYS', '*')) do
  local kind, stored = redis.call('TYPE', key).ok, redis.call('PEXPIRETIME', key)
  keys[i] = { key, kind, stored < 0 and -1 or stored - ${FAR}, kind == 'string' and redis.call('GETRANGE', key, 0, 999) }
end
return keys`;

export function keysIn(reply: Reply): Map<string, StoredKey> {
  if (reply instanceof Error) throw reply;
  const keys = (reply as [Buffer, Buffer, number, Buffer | null][]).map(
    ([key, type, expiresAt, text]): [string, StoredKey] => [
      String(key),
      { type: String(type), text: text?.toString(), expiresAt: expiresAt < 0 ? Infinity : expiresAt },
    ],
  );
  // Each server lists them in an order of its own.
  return new Map(keys.sort(([a], [b]) => (a < b ? -1 : 1)));
}
