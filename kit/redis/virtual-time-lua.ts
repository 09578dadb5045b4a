import { VIRTUALISED } from "./commands";
import { STREAM_HANDLERS } from "./stream-lua";
import { REPEATABLE_HANDLERS } from "./repeatable-lua";
import { SCAN_HANDLERS } from "./scan-lua";

// A key's expiry is stored as its virtual deadline plus FAR, about 127 years, so the real clock never
// reaches it. Database 1 holds an index of deadlines, from which SWEEP deletes the keys that are due.
export const FAR = 4e12;
const PREAMBLE = `
local FAR, NEVER = ${FAR}, 9e15
local real = redis.pcall
local seed = tonumber(table.remove(ARGV))
local now = tonumber(table.remove(ARGV))
local soonest = NEVER`;

// A handler takes a command as a table, and returns what redis.pcall would in virtual time. It passes
// on whatever is malformed, so that the error is Redis's own.
const EXPIRY_HANDLERS = `
local function pass(c) return real(unpack(c)) end
local function failed(reply) return type(reply) == 'table' and reply.err end
local function whole(value)
  local n = tonumber(value)
  if n and math.abs(n) < 9e12 and string.format('%d', n) == tostring(value) then return n end
end
local function index(key)
  local stored = real('PEXPIRETIME', key)
  if type(stored) ~= 'number' or stored < 0 then return end
  real('SELECT', 1) real('ZADD', 'deadlines', stored - FAR, key) real('SELECT', 0)
  soonest = math.min(soonest, stored - FAR)
end
local function indexed(key, reply) index(key) return reply end
local function stored(deadline) return deadline > now and deadline + FAR or 1 end
local function deadlineOf(unit, n)
  local ms = (unit == 'EX' or unit == 'EXAT') and n * 1000 or n
  return #unit == 2 and now + ms or ms
end
local function withOptions(c, first)
  local units, i = {}, first
  while i <= #c do
    local word = string.upper(c[i])
    if word == 'EX' or word == 'PX' or word == 'EXAT' or word == 'PXAT' then
      if units[1] and string.upper(c[units[1]]) ~= word then return pass(c) end
      table.insert(units, i) i = i + 1
    elseif string.sub(word, 1, 2) == 'IF' then i = i + 1 end
    i = i + 1
  end
  local n = units[1] and whole(c[units[#units] + 1])
  if not n or n <= 0 then return pass(c) end
  local at = stored(deadlineOf(string.upper(c[units[1]]), n))
  for _, place in ipairs(units) do c[place], c[place + 1] = 'PXAT', at end
  return indexed(c[2], pass(c))
end
local function setWith(unit) return function(c)
  local n = #c == 4 and whole(c[3])
  if not n or n <= 0 then return pass(c) end
  return withOptions({ 'SET', c[2], c[4], unit, n }, 4)
end end
local function expireWith(unit) return function(c)
  local n = whole(c[3])
  if not n then return pass(c) end
  c[1], c[3] = 'PEXPIREAT', stored(deadlineOf(unit, n))
  return indexed(c[2], pass(c))
end end
local function readExpiry(since, unitMs) return function(c)
  c[1] = 'PEXPIRETIME'
  local at = pass(c)
  if failed(at) or at < 0 then return at end
  return math.floor((at - FAR - since) / unitMs + 0.5)
end end
local function carriesExpiry(c)
  if string.upper(c[4] or '') == 'DB' or string.upper(c[5] or '') == 'DB' then
    return { err = 'ERR DB index is out of range' }
  end
  return indexed(c[3] or '', pass(c))
end
local handlers = {
  set = function(c) return withOptions(c, 4) end, getex = function(c) return withOptions(c, 3) end,
  setex = setWith('EX'), psetex = setWith('PX'),
  expire = expireWith('EX'), pexpire = expireWith('PX'),
  expireat = expireWith('EXAT'), pexpireat = expireWith('PXAT'),
  ttl = readExpiry(now, 1000), pttl = readExpiry(now, 1),
  expiretime = readExpiry(0, 1000), pexpiretime = readExpiry(0, 1),
  rename = carriesExpiry, renamenx = carriesExpiry, copy = carriesExpiry,
  time = function() return { string.format('%d', now / 1000), string.format('%d', now % 1000 * 1000) } end,
}`;

const DISPATCH = `
local function run(c)
  local name = string.lower(tostring(c[1]))
  if name == 'select' or name == 'flushall' then
    return { err = "NOPERM User lab has no permissions to run the '" .. name .. "' command" }
  end
  for _, value in ipairs(c) do
    if type(value) ~= 'string' and type(value) ~= 'number' then return pass(c) end
  end
  if not handlers[name] and string.find(RARE, ' ' .. name .. ' ', 1, true) then addRareHandlers() end
  return (handlers[name] or pass)(c)
end`;

// A script builds its functions anew on every call, so those that few commands need wait until then.
const RARE_HANDLERS = `
local RARE = ' ${[...VIRTUALISED].join(" ")} '
local function addRareHandlers() ${STREAM_HANDLERS} ${REPEATABLE_HANDLERS} ${SCAN_HANDLERS}
end`;

const LIBRARY = [PREAMBLE, EXPIRY_HANDLERS, RARE_HANDLERS, DISPATCH].join("\n");

/** ARGV is a command, the time and a seed. Replies with the soonest new deadline and the command's reply. */
export const RUN_COMMAND = `${LIBRARY}
local reply = run(ARGV)
return { soonest, reply }`;

/** Wraps a learner's script, keeping its line numbers. It is called, and replies, like RUN_COMMAND. */
export function inVirtualTime(script: string): string {
  const [, shebang = "", body] = /^(#!.*\n)?([^]*)$/.exec(script)!;
  // The last three parameters hide the globals that lead back to the real `redis`.
  return `${shebang}local function script(redis, _G, load, loadstring) ${body}\nend
${LIBRARY}
local virtual = setmetatable({
  pcall = function(...) return run({ ... }) end,
  call = function(...)
    local reply = run({ ... })
    if failed(reply) then error(reply) end
    return reply
  end,
}, { __index = function(_, name) return redis[name] end })
math.randomseed(seed)
local reply = script(virtual)
return { soonest, reply }`;
}

/** Deletes the keys that are due. Replies with the next deadline, and each key deleted with its own. */
export const SWEEP = `${PREAMBLE}
real('SELECT', 1)
local due = real('ZRANGE', 'deadlines', '-inf', now, 'BYSCORE')
real('ZREMRANGEBYSCORE', 'deadlines', '-inf', now)
soonest = tonumber(real('ZRANGE', 'deadlines', 0, 0, 'WITHSCORES')[2]) or NEVER
real('SELECT', 0)
local expired = {}
for _, key in ipairs(due) do
  local at = real('PEXPIRETIME', key)
  if at >= 0 and at - FAR <= now then real('DEL', key) table.insert(expired, { key, at - FAR }) end
end
return { soonest, expired }`;
