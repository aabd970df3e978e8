-- Asks the `shaderfx view` process to compile and to save, and collects its replies.

---@class viewer.Reply
---@field kind "presets"|"built"|"note"
---@field presets string[]?
---@field slot integer?
---@field preset string?
---@field name string?
---@field problem string?
---@field text string?
---@field is_error boolean?

---@class viewer.host
local host = {}

local received = 0

---@param text string?
---@return string json
local function quote(text)
  local function escape(character)
    return ("\\u%04x"):format(character:byte())
  end
  return text and '"' .. text:gsub('[%z\1-\31"\\]', escape) .. '"' or "null"
end

---@param json string
local function send(json)
  io.stdout:write("\n", json, "\n")
  io.stdout:flush()
end

---@param slot integer
---@param preset string? With none, the slot is empty.
function host.show(slot, preset)
  send(('{"kind":"show","slot":%d,"preset":%s}'):format(slot, quote(preset)))
end

---@param presets string[] Several are joined into a look.
---@param edited shaderfx.Parameter[]
function host.save(presets, edited)
  local paths, values = {}, {}
  for index, preset in ipairs(presets) do
    paths[index] = quote(preset)
  end
  for index, parameter in ipairs(edited) do
    values[index] = ("[%s,%.9g]"):format(quote(parameter.id), parameter.value)
  end
  send(('{"kind":"save","presets":[%s],"values":[%s]}'):format(table.concat(paths, ","), table.concat(values, ",")))
end

---@return viewer.Reply? reply The next one, if it has come.
function host.poll()
  local name = ("reply-%d.lua"):format(received + 1)
  if love.filesystem.getInfo(name) then
    received = received + 1
    return assert(love.filesystem.load(name))()
  end
end

return host
