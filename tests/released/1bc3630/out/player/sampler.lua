-- One sampler of one pass: which texture it reads, and how that is done on this device.
local import = ...
local Atlas = import("atlas") ---@type shaderfx.Atlas
local blit = import("blit") ---@type shaderfx.blit
local folder = import("folder") ---@type shaderfx.folder
local Surface = import("surface") ---@type shaderfx.Surface

local LOVE_WRAP =
  { clamp_to_border = "clampzero", clamp_to_edge = "clamp", ["repeat"] = "repeat", mirrored_repeat = "mirroredrepeat" }

-- The flags of a sampler's state vector.
local LINEAR, LINEAR_MIPS, BORDER, DECODE_SRGB = 1, 2, 4, 8
local WRAP_FLAG = { ["repeat"] = 16, mirrored_repeat = 32 }

---@class shaderfx.Sampler
---@field uniform shaderfx.SamplerUniform
---@field slot shaderfx.Slot What the preset asks it to read.
---@field emulatesBorder boolean
---@field decodes boolean
---@field flags integer
---@field mipmapped boolean
---@field isTexelForPixel boolean? Each pixel reads just its own texel, at the current sizes.
---@field mipFilter shaderfx.Filter? Like the next two, as the current sizes need it.
---@field private filter shaderfx.Filter
---@field private wrap string
---@field private asked { filter: shaderfx.Filter, wrap: string, mipFilter: shaderfx.Filter? }
---@field private stretch number? The factor on the pixel's own coordinate, if it is read only there.
---@field private staysInside boolean?
---@field private image shaderfx.Surface? A lookup texture, ready to bind.
---@field private atlas shaderfx.Atlas?
---@field private copy shaderfx.Surface?
---@field private current shaderfx.Surface
local Sampler = {}
Sampler.__index = Sampler

---@param data shaderfx.SamplerData
---@return string
local function stateKey(data)
  return table.concat({ data.filter, data.wrap_mode, data.mip_filter }, " ")
end

---@param data shaderfx.SamplerData
---@param uniform shaderfx.SamplerUniform
---@param chain shaderfx.Chain
---@param claimed table<shaderfx.Slot|string, string> The state in which the pass's other samplers read each texture.
---@return shaderfx.Sampler
local function new(data, uniform, chain, claimed)
  local slot, isAtlas = chain:slot(data), uniform.atlas or false
  local self = setmetatable({ uniform = uniform, slot = slot, filter = data.filter }, Sampler)
  self.mipmapped = data.mip_filter ~= nil
  self.emulatesBorder = data.wrap_mode == "clamp_to_border" and not isAtlas and not chain.device:hasBorderWrap()
  self.decodes = slot.surface.encoded or false
  self.wrap = (isAtlas or self.emulatesBorder) and "clamp" or LOVE_WRAP[data.wrap_mode]
  self.mipFilter = not isAtlas and data.mip_filter or nil
  self.asked = { filter = self.filter, wrap = self.wrap, mipFilter = self.mipFilter }
  self.flags = (data.filter == "linear" and LINEAR or 0)
    + (data.mip_filter == "linear" and LINEAR_MIPS or 0)
    + (self.emulatesBorder and BORDER or 0)
    + (self.decodes and DECODE_SRGB or 0)
    + (WRAP_FLAG[data.wrap_mode] or 0)

  local picture = slot.picture
  -- LÖVE keeps the sampler state in the texture, so a second state in one pass needs a second texture.
  local state = stateKey(data)
  local isSecondState = not isAtlas and (claimed[picture and picture.path or slot] or state) ~= state
  if not (isAtlas or isSecondState) then
    claimed[picture and picture.path or slot] = state
  end
  if picture then
    local path = folder.locate(picture.path)
    local kind = isAtlas and "atlas " .. state or isSecondState and state or tostring(self.mipmapped)
    self.image = chain.resources:share(kind .. " " .. path, function()
      return isAtlas and Atlas.ofImage(path, data, chain.device) or Surface.fromImage(path, self.mipmapped)
    end)
  elseif isAtlas then
    self.atlas = chain.resources:own(Atlas.new(slot.surface.storage, data))
  elseif isSecondState then
    self.copy = chain.resources:own(Surface.new(slot.surface.storage, self.mipmapped))
  end
  return self
end

---@param choice shaderfx.Choice
---@param shortcuts shaderfx.Shortcuts
---@param chain shaderfx.Chain
---@return shaderfx.Sampler[]
function Sampler.ofPass(choice, shortcuts, chain)
  local samplers, claimed, readers = {}, {}, {}
  for index, uniform in ipairs(choice.code.samplers) do
    local sampler = new(choice.samplers[index], uniform, chain, claimed)
    local texture = sampler.image or sampler.slot
    samplers[index], readers[texture] = sampler, (readers[texture] or 0) + 1
  end
  for _, sampler in ipairs(samplers) do
    -- Samplers of one texture share its state, so only a sole one may change that.
    if readers[sampler.image or sampler.slot] == 1 and not sampler.uniform.atlas then
      sampler.stretch = shortcuts.own_pixel[sampler.uniform.name]
    end
  end
  return samplers
end

---Takes the cheapest filter and wrap that read the same as those asked for.
---@param target shaderfx.Size
function Sampler:simplify(target)
  local stretch, source, asked = self.stretch, self.slot.surface, self.asked
  if not stretch then
    return
  end
  -- In pixels. Past a quarter, the stretch might carry the last pixel over the edge.
  local drift = (stretch - 1) * math.max(target.width, target.height)
  local isCentred = asked.filter == "nearest" and drift < 0.25 or drift == 0
  local isSameSize = source.width == target.width and source.height == target.height
  local isShrunk = source.width >= target.width and source.height >= target.height
  self.isTexelForPixel = isCentred and isSameSize and not (asked.mipFilter and drift > 0)
  local isFilterInside = asked.filter == "nearest" or isShrunk and not asked.mipFilter
  self.staysInside = self.isTexelForPixel or isCentred and isFilterInside
  self.filter = self.isTexelForPixel and "nearest" or asked.filter
  self.mipFilter = not self.isTexelForPixel and asked.mipFilter or nil
  self.wrap = self.staysInside and "clamp" or asked.wrap
end

---@return number, number, number, number state The vector that describes the texture to the program.
function Sampler:state()
  local surface = self.slot.surface
  local flags = self.flags - (self.emulatesBorder and self.staysInside and BORDER or 0)
  return surface.width, surface.height, self.mipmapped and surface:lastMipLevel() or 0, flags
end

---Draws whatever the sampler reads in place of its texture. This may change the target and the shader.
function Sampler:prepare()
  local surface = self.image or self.slot.surface
  if self.atlas then
    surface = self.atlas:update(surface)
  elseif self.copy then
    self.copy:resize(surface.width, surface.height)
    blit.fill(blit.COPY, surface, "nearest", self.copy)
    self.copy:updateMipmaps()
    surface = self.copy
  end
  self.current = surface
end

---@param program shaderfx.Program The active one.
function Sampler:bind(program)
  self.current:setSampling(self.filter, self.wrap, self.mipFilter)
  program:bind(self.uniform.uniform, self.current.texture)
end

return Sampler
