// Part of the virtual-time script. These commands answer in hash-table order or at random, which
// differs between servers. Here they follow a fixed order, or the seed.
export const REPEATABLE_HANDLERS = `
local function sorted(c)
  local reply = pass(c)
  if not failed(reply) then table.sort(reply) end
  return reply
end
handlers.keys, handlers.sinter, handlers.sunion, handlers.sdiff = sorted, sorted, sorted, sorted
local function draw(items, count)
  seed = (seed * 48271 + 1) % 2147483647
  math.randomseed(seed)
  local drawn = {}
  for i = 1, count < 0 and #items > 0 and -count or math.min(count, #items) do
    local place = math.random(#items)
    drawn[i] = items[place]
    if count > 0 then items[place] = items[#items] items[#items] = nil end
  end
  return drawn
end
function handlers.randomkey() return draw(sorted({ 'KEYS', '*' }), 1)[1] or false end
local function fromSet(removes) return function(c)
  local count, members = whole(c[3] or 1), real('SMEMBERS', c[2])
  if #c > 3 or not count or failed(members) or (removes and count < 0) then return pass(c) end
  local drawn = draw(members, count)
  for _, member in ipairs(removes and drawn or {}) do real('SREM', c[2], member) end
  return c[3] and drawn or drawn[1] or false
end end
handlers.spop, handlers.srandmember = fromSet(true), fromSet(false)`;
