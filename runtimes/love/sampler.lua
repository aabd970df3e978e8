-- One planned binding of one pass: the texture that it binds, and the state that it binds it in.
local import = ...
local Atlas = import("atlas") ---@type shaderfx.Atlas
local blit = import("blit") ---@type shaderfx.blit
local outputDirectory = import("output_directory") ---@type shaderfx.outputDirectory
local sizes = import("sizes") ---@type shaderfx.sizes
local Surface = import("surface") ---@type shaderfx.Surface

local LOVE_WRAP_MODES =
  { clamp_to_border = "clampzero", clamp_to_edge = "clamp", ["repeat"] = "repeat", mirrored_repeat = "mirroredrepeat" }

---@class shaderfx.Sampler
---@field binding shaderfx.Binding
---@field uniform shaderfx.SamplerUniform
---@field slot shaderfx.Slot
---@field state shaderfx.SamplerState That for the current sizes, like `flags` and `wrap`.
---@field generalFlags integer Those of the state that suits every size.
---@field private flags integer
---@field private wrap string
---@field private border shaderfx.BorderVariant?
---@field private image shaderfx.Surface? A lookup texture, ready to bind.
---@field private atlas shaderfx.Atlas?
---@field private copy shaderfx.Surface?
---@field private current shaderfx.Surface
local Sampler = {}
Sampler.__index = Sampler

---LÖVE keeps the sampler state in the texture, so only bindings with the same state share an image.
---@param picture shaderfx.TextureData
---@param binding shaderfx.Binding
---@param executor shaderfx.Executor
---@return shaderfx.Surface
local function loadImage(picture, binding, executor)
  local path, state = outputDirectory.locate(picture.path), binding.states[#binding.states]
  local key = ("%s %s %s %s %s %s %s"):format(state.filter, state.wrap_mode, tostring(state.mip_filter),
    tostring(binding.levels), tostring(binding.atlas), tostring(picture.srgb), path)
  return executor.resources:share(key, function()
    return binding.atlas and Atlas.ofImage(path, binding, executor.device, picture.srgb)
      or Surface.fromImage(path, binding.levels or false, picture.srgb)
  end)
end

---@param binding shaderfx.Binding
---@param uniform shaderfx.SamplerUniform
---@param border shaderfx.BorderVariant?
---@param executor shaderfx.Executor
---@return shaderfx.Sampler
function Sampler.new(binding, uniform, border, executor)
  local slot = executor:getSlot(binding.texture)
  local self = setmetatable({ binding = binding, uniform = uniform, border = border, slot = slot }, Sampler)
  self:setState(binding.states[#binding.states])
  self.generalFlags = self.flags
  if slot.picture then
    self.image = loadImage(slot.picture, binding, executor)
  elseif binding.atlas then
    assert(not slot.surface.encoded, "an atlas cannot hold sRGB-encoded bytes")
    self.atlas = executor.resources:own(Atlas.new(slot.surface.storage, binding))
  elseif binding.conflicts then
    self.copy = executor.resources:own(Surface.new(slot.surface.storage, binding.levels))
  end
  return self
end

---@private
---@param state shaderfx.SamplerState
function Sampler:setState(state)
  local border = state.wrap_mode == "clamp_to_border" and self.border or nil
  self.state, self.wrap = state, LOVE_WRAP_MODES[(border or state).wrap_mode]
  local ofStorage = self.slot.surface.storage.reader_flags or 0
  self.flags = (state.flags or self.binding.flags or 0) + ofStorage + (border and border.flags or 0)
end

---@param storage shaderfx.Storage The input's, which any copy of the input needs too.
function Sampler:followInputStorage(storage)
  if self.binding.texture.resource == 0 and (self.atlas or self.copy) then
    (self.atlas or self.copy):setStorage(storage)
  end
end

---@param target shaderfx.Size
function Sampler:selectState(target)
  local states = self.binding.states
  if states[2] then
    self:setState(sizes.selectState(states, self.slot.surface, target))
  end
end

---@return number, number, number, number vector It describes the texture to the program.
function Sampler:getStateVector()
  local surface = self.slot.surface
  return surface.width, surface.height, self.binding.levels and surface:lastMipLevel() or 0, self.flags
end

---Draws whatever the sampler reads in place of its texture. This may change the target and the shader.
---@param isCopied boolean?
function Sampler:prepare(isCopied)
  local surface = self.image or self.slot.surface
  local packed = self.binding.plane and surface --[[@as shaderfx.PackedSurface?]]
  if packed then
    surface = packed.planes[self.binding.plane + 1]
  end
  if self.atlas then
    surface = self.atlas:update(surface, packed)
  elseif self.copy and isCopied then
    self.copy:resize(surface.width, surface.height)
    blit.fill(blit.COPY, surface, "nearest", self.copy)
    self.copy:updateMipmaps()
    surface = self.copy --[[@as shaderfx.Surface]]
  end
  self.current = surface
end

---@param program shaderfx.Program The active one.
function Sampler:bind(program)
  self.current:setSampling(self.state.filter, self.wrap, self.state.mip_filter)
  program:bind(self.uniform.uniform, self.current.texture)
end

return Sampler
