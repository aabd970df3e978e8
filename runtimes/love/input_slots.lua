-- Puts each frame's input into an executor's input resource, in a storage that keeps its values.
local import = ...
local blit = import("blit") ---@type shaderfx.blit
local supplied = import("supplied") ---@type shaderfx.supplied

---@class shaderfx.InputSlots
---@field storage shaderfx.Storage Of the input's copy and its history.
---@field private plan shaderfx.Plan
---@field private device shaderfx.Device
---@field private plainFormat string For an input that has no floats.
---@field private storages table<string, shaderfx.Storage> By the format that keeps the input's values.
---@field private slots table<integer, shaderfx.Slot> By age.
---@field private surfaces shaderfx.Surface[] Those that it owns. The current slot may hold the game's texture instead.
local InputSlots = {}
InputSlots.__index = InputSlots

---Raises an error if the device cannot store the input.
---@param setup shaderfx.ExecutorSetup
---@param allocate fun(storage: shaderfx.Storage): table<integer, shaderfx.Slot>
---@return shaderfx.InputSlots
function InputSlots.new(setup, allocate)
  local self = setmetatable({ plan = setup.plan, device = setup.device, plainFormat = setup.inputFormat }, InputSlots)
  self.storage = self:selectStorage(setup.inputFormat)
  self.storages, self.slots, self.surfaces = { [setup.inputFormat] = self.storage }, allocate(self.storage), {}
  for age = 0, #self.slots do
    self.surfaces[age + 1] = self.slots[age].surface
  end
  return self
end

---@private
---@param format string
---@return shaderfx.Storage
function InputSlots:selectStorage(format)
  local index = self.plan.resources[1].storages[format]
  return self.device:selectStorage(index and self.plan.storages[index + 1] or {})
end

---Takes a float storage for a float input, if the plan and the device have one.
---@param input shaderfx.Surface
---@param variant string? How to copy it, if its values need a change.
---@return boolean changed If so, its surfaces have no canvases.
function InputSlots:followFormat(input, variant)
  -- The picture of an earlier preset is what a screen would show of it.
  local isGamePicture = not variant or variant == blit.ENCODE
  local format = isGamePicture and supplied.FLOAT_FORMATS[input.format] or self.plainFormat
  if not self.storages[format] then
    local ok, storage = pcall(self.selectStorage, self, format)
    self.storages[format] = ok and storage or self.storages[self.plainFormat]
  end
  if self.storages[format] == self.storage then
    return false
  end
  self.storage = self.storages[format]
  for _, surface in ipairs(self.surfaces) do
    surface:setStorage(self.storage)
  end
  return true
end

---Makes `input` this frame's input: itself where it can be, or else a copy.
---@param input shaderfx.Surface
---@param variant string?
---@param isWarmUp boolean?
function InputSlots:take(input, variant, isWarmUp)
  local slot, hasHistory = self.slots[0], self.slots[1] ~= nil
  local isStored = input.format == "rgba8" or input.format == self.storage.format and not self.storage.rounded
  local isBorrowed = self.plan.resources[1].can_borrow and supplied.FLOAT_FORMATS[input.format]
  if (isStored or isBorrowed) and not (hasHistory or variant) then
    slot.surface = input
    return
  end
  slot.surface = hasHistory and slot.surface or self.surfaces[1]
  -- In a warm-up, it still holds the frame that will be history.
  if not slot.surface:resize(input.width, input.height) and isWarmUp then
    love.graphics.setScissor(0, 0, 0, 0)
  end
  blit.fill(variant or blit.COPY, input, "nearest", slot.surface)
  love.graphics.setScissor()
end

return InputSlots
