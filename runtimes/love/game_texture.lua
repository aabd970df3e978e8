-- Fills one resource from a texture that the game gives: with a copy, or with itself if a copy would lose bits.
local import = ...
local Input = import("input") ---@type shaderfx.Input
local supplied = import("supplied") ---@type shaderfx.supplied

---@class shaderfx.GameTexture
---@field private name string
---@field private isColor boolean?
---@field private slot shaderfx.Slot
---@field private copy shaderfx.Surface
---@field private problem string? Why the device cannot make the copy.
---@field private lender shaderfx.Input? Absent if the copy is exact, or if the plan needs one.
local GameTexture = {}
GameTexture.__index = GameTexture

---Raises an error if the device can neither copy the texture nor bind it.
---@param resource shaderfx.Resource
---@param picture shaderfx.TextureData? The lookup texture that it replaces.
---@param setup shaderfx.ExecutorSetup
---@param allocate fun(storage: shaderfx.Storage): shaderfx.Slot
---@return shaderfx.GameTexture
function GameTexture.new(resource, picture, setup, allocate)
  local name = picture and picture.name or setup.artifact.game_textures[resource.index + 1]
  local self = setmetatable({ name = name, isColor = picture and picture.srgb }, GameTexture)
  local format = supplied.formatFor(setup.context.textures[name], self.isColor)
  local ok, result = pcall(setup.device.selectStorage, setup.device, setup.plan.storages[resource.storages[format] + 1])
  if resource.can_borrow and supplied.FLOAT_FORMATS[format] and (not ok or result.reduced) then
    self.lender, self.problem = Input.new(), not ok and result --[[@as string]] or nil
  elseif not ok then
    error(result, 0)
  end
  self.slot = allocate(ok and result or { format = format })
  self.copy = self.slot.surface
  return self
end

---LÖVE keeps the sampler state in the texture, so two resources cannot share one.
---@param name string
---@param textures table<string, love.Texture>
---@param input love.Texture?
---@return boolean
local function isGivenTwice(name, textures, input)
  for otherName, other in pairs(textures) do
    if otherName ~= name and other == textures[name] then
      return true
    end
  end
  return textures[name] == input
end

---Takes the texture as it now is, in the neutral state.
---@param textures table<string, love.Texture> By name.
---@param input love.Texture? The one that the input resource holds.
---@return boolean resized
function GameTexture:update(textures, input)
  local slot, texture = self.slot, textures[self.name]
  local width, height = slot.surface.width, slot.surface.height
  self:giveBack()
  if self.lender and not isGivenTwice(self.name, textures, input) then
    slot.surface = self.lender:borrow(texture)
  elseif self.problem then
    error(("%s is given twice, which needs a copy, and %s"):format(self.name, self.problem), 0)
  else
    slot.surface = self.copy
    supplied.update(texture, self.copy, self.isColor)
  end
  return slot.surface.width ~= width or slot.surface.height ~= height
end

---Restores the sampler state of a texture that `update` has bound itself.
function GameTexture:giveBack()
  if self.lender and self.slot.surface ~= self.copy and self.slot.surface.texture then
    self.lender:giveBack()
  end
end

return GameTexture
