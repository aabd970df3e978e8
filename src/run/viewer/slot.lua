-- One place in the stack: the preset that was chosen for it, and the user's edits.
local host = require("host")
local settings = require("settings")
local Showcase = require("showcase")

---@class viewer.Slot
---@field number integer
---@field chosen string? The preset's path.
---@field preset (shaderfx.Preset|run.Showcase)? What is drawn, which is an earlier choice until the new one is built.
---@field parameters shaderfx.Parameter[]
---@field problem string?
---@field isWaiting boolean
---@field shownPass integer? The pass whose output takes the place of the picture, from 0.
---@field private loaded string? The path of `preset`.
---@field private edits table<string, table<string, number>> By path, so that a look at another preset loses none.
local Slot = {}
Slot.__index = Slot

---@param number integer
---@return viewer.Slot
function Slot.new(number)
  return setmetatable({ number = number, parameters = {}, edits = {}, isWaiting = false }, Slot)
end

---@private
---@param preset shaderfx.Preset?
function Slot:replace(preset)
  if self.preset then
    self.preset:release()
  end
  local keepsPass = preset and self.loaded == self.chosen and preset:getPassSizes()[(self.shownPass or 0) + 1]
  self.shownPass = keepsPass and self.shownPass or nil
  self.preset, self.loaded, self.parameters = preset, preset and self.chosen, {}
  if preset then
    self.edits[self.loaded] = self.edits[self.loaded] or {}
    preset:setValues(self.edits[self.loaded])
    self.parameters = preset:getParameters()
  end
end

---@param path string? With none, the slot is emptied.
function Slot:choose(path)
  if path ~= self.chosen then
    self.chosen, self.problem, self.isWaiting = path, nil, path ~= nil
    host.show(self.number, path)
    if not path then
      self:replace(nil)
    end
  end
end

---Takes a new build of the chosen preset. A reload that fails keeps the picture.
---@param reply viewer.Reply
function Slot:receive(reply)
  if reply.preset ~= self.chosen then
    return
  end
  local preset
  self.problem, self.isWaiting = reply.problem, false
  if not self.problem then
    local function onError(message)
      self.problem = message
    end
    local options = { dialect = settings.dialect, onError = onError }
    preset, self.problem = Showcase.load(reply.name, options, not settings.has_image)
  end
  if preset or self.loaded ~= self.chosen then
    self:replace(preset)
  end
end

---@param parameter shaderfx.Parameter One of `parameters`.
---@param value number
function Slot:set(parameter, value)
  -- A click may be for a row of the last frame, whose preset has gone since.
  if self.preset and self.preset:getParameter(parameter.id) then
    self.preset:setParameter(parameter.id, value)
    parameter.value = value
    self.edits[self.loaded][parameter.id] = value ~= parameter.default and value or nil
  end
end

---Steps through the passes. The picture lies between the last and the first.
---@param step 1|-1
function Slot:stepPass(step)
  local count = self.preset and #self.preset:getPassSizes() or 0
  local position = ((self.shownPass or count) + step) % (count + 1)
  self.shownPass = position < count and position or nil
end

function Slot:resetAll()
  for _, parameter in ipairs(self.parameters) do
    self:set(parameter, parameter.default)
  end
end

---@param slots viewer.Slot[] The presets of several are joined into a look.
function Slot.save(slots)
  local paths, edited = {}, {}
  for _, slot in ipairs(slots) do
    paths[#paths + 1] = slot.loaded
    for _, parameter in ipairs(slot.parameters) do
      edited[#edited + 1] = parameter.value ~= parameter.default and parameter or nil
    end
  end
  if paths[1] then
    host.save(paths, edited)
  end
end

return Slot
