-- One pass of a preset: a program, what it reads, and the target that it draws.
local import = ...
local float = import("float") ---@type shaderfx.float
local Program = import("program") ---@type shaderfx.Program
local quad = import("quad") ---@type shaderfx.quad
local Sampler = import("sampler") ---@type shaderfx.Sampler
local Uniforms = import("uniforms") ---@type shaderfx.Uniforms
local Version = import("version") ---@type shaderfx.Version

-- An 8-bit target shows of these what it would show of a copy, to within one level.
local DIRECT_FORMATS = { rgba8 = true, rgb10a2 = true, rgba16f = true, rgba32f = true }
local NO_SHORTCUTS = { own_pixel = {} }

---@class shaderfx.Pass
---@field data shaderfx.PassData
---@field code shaderfx.ProgramData
---@field sizes shaderfx.TextureName[]
---@field samplers shaderfx.Sampler[]
---@field uniforms shaderfx.Uniforms
---@field output shaderfx.Slot
---@field general shaderfx.Version
---@field version shaderfx.Version The one that it draws with.
---@field isNeeded boolean
---@field hasLevelsRead boolean
---@field private shortcuts shaderfx.Shortcuts
---@field private isOpaque boolean
---@field private clears boolean
---@field private channels integer?
---@field private path string Of its program.
---@field private switches string
---@field private resources shaderfx.Resources
local Pass = {}
Pass.__index = Pass

---The `#define` lines that make up for what the device lacks.
---@param code shaderfx.ProgramData
---@param samplers shaderfx.Sampler[]
---@param storage shaderfx.Storage
---@return string
local function switchesFor(code, samplers, storage)
  local wanted = { SFX_OUTPUT = storage.output, SFX_ROUND = storage.rounded and 1 or nil }
  for _, sampler in ipairs(samplers) do
    -- A sampler with no state vector is never read beyond its edges, nor filtered.
    wanted.SFX_BORDER = sampler.emulatesBorder and sampler.uniform.state and 1 or wanted.SFX_BORDER
    wanted.SFX_DECODE_SRGB = sampler.decodes and 1 or wanted.SFX_DECODE_SRGB
  end
  local lines = {}
  for _, switch in ipairs(code.switches) do
    if wanted[switch] then
      table.insert(lines, ("#define %s %d\n"):format(switch, wanted[switch]))
      wanted[switch] = nil
    end
  end
  local unmet = next(wanted)
  if unmet then
    error("this device lacks " .. (unmet == "SFX_BORDER" and "border wrap" or "a render target format"), 0)
  end
  return table.concat(lines)
end

---@param data shaderfx.PassData
---@param choice shaderfx.Choice
---@param output shaderfx.Slot
---@param isOpaque boolean Nothing reads its alpha.
---@param chain shaderfx.Chain
---@return shaderfx.Pass
function Pass.new(data, choice, output, isOpaque, chain)
  local code = choice.code
  if code.needs.derivatives and not chain.device.features.shaderderivatives then
    error("this device lacks shader derivatives", 0)
  end
  local self = setmetatable({ data = data, code = code, output = output, isOpaque = isOpaque }, Pass)
  self.path, self.sizes, self.channels = choice.program, choice.sizes, output.storage.channels
  self.shortcuts, self.resources = code.shortcuts or NO_SHORTCUTS, chain.resources
  self.clears = chain.device.mayTile or self.channels ~= nil or not self.shortcuts.fills
  self.samplers = Sampler.ofPass(choice, self.shortcuts, chain)
  self.switches = switchesFor(code, self.samplers, output.storage) .. (isOpaque and "#define SFX_OPAQUE 1\n" or "")
  chain.device:checkCounts(code, self:hasSwitchOn())
  local program = self:compile({})
  self.uniforms = Uniforms.new(self, program, chain)
  self.general = Version.new(self, program, {})
  self.version = self.general
  return self
end

---@private
---@return boolean isOn Whether the program reads its samplers' state vectors to stand in for the device.
function Pass:hasSwitchOn()
  return self.switches:find("SFX_BORDER") ~= nil or self.switches:find("SFX_DECODE") ~= nil
end

---@param fixed shaderfx.Fixed
---@return shaderfx.Program
function Pass:compile(fixed)
  local constants = {}
  for _, sampler in ipairs(self.samplers) do
    if sampler.uniform.state and (sampler.uniform.atlas or self:hasSwitchOn()) then
      constants[sampler.uniform.state] = { [4] = sampler.flags }
    end
  end
  for field, values in pairs(fixed) do
    local name = field.vector.name
    constants[name] = constants[name] or {}
    for component, value in ipairs(values) do
      constants[name][field.offset + component] = value
    end
  end
  local defines = self.switches .. Version.defines(constants)
  return self.resources:share(defines .. self.path, function() return Program.compile(self.code, defines) end)
end

---RetroArch multiplies in 32-bit floats, which decides the rounding of sizes such as 0.35 * 10.
---@param scale shaderfx.Scale
---@param source integer
---@param viewport integer
---@param original integer
---@return integer
local function scaled(scale, source, viewport, original)
  local kind = scale.scale_type
  local base = kind == "source" and source or kind == "viewport" and viewport or kind == "original" and original or 1
  return math.max(1, math.floor(float.round(base * float.round(scale.factor)) + 0.5))
end

---Gives its target the size for these.
---@param source shaderfx.Size
---@param viewport shaderfx.Size
---@param original shaderfx.Size
function Pass:resize(source, viewport, original)
  self.output.surface:resize(
    scaled(self.data.scale_x, source.width, viewport.width, original.width),
    scaled(self.data.scale_y, source.height, viewport.height, original.height)
  )
end

---@return boolean isCopy Whether the output of the pass before would do as the picture.
function Pass:isPlainCopy()
  local sampler = self.isOpaque and self.shortcuts.copies and self.samplers[1]
  local source = sampler and sampler.isTexelForPixel and sampler.slot
  return source and source.writer == self.output.writer - 1 and source.format == "rgba8" and self.data.format == "rgba8"
end

---@param target shaderfx.Target
---@return boolean
function Pass:canDrawOnto(target)
  local own = self.output.surface
  local keepsValues = self.isOpaque and DIRECT_FORMATS[own.format] and not (self.channels or own.encoded)
  return keepsValues and own.width == target.width and own.height == target.height
    and (self.shortcuts.flips or not target.isWindow)
end

---Makes `surface`, one of this pass's targets, the active one, and clears it to what a cleared target reads as.
---@param surface shaderfx.Surface
function Pass:clear(surface)
  love.graphics.setCanvas(surface.texture)
  love.graphics.clear(0, 0, 0, self.channels and 1 or 0)
end

---Draws whatever a version's samplers read in place of their textures. This may change the target and the shader.
---@param version shaderfx.Version
function Pass.prepare(version)
  local samplers = version.samplers
  for index = 1, #samplers do
    samplers[index]:prepare()
  end
end

---Draws onto all of the active target.
---@param version shaderfx.Version
function Pass:fill(version)
  version:activate()
  if self.channels then
    love.graphics.setColorMask(true, self.channels > 1, false, false)
  end
  quad.fill()
  if self.channels then
    love.graphics.setColorMask(true, true, true, true)
  end
end

---@param version shaderfx.Version
function Pass:draw(version)
  local target = self.output.surface
  Pass.prepare(version)
  if self.clears then
    self:clear(target)
  else
    love.graphics.setCanvas(target.texture)
  end
  self:fill(version)
  if self.hasLevelsRead then
    target:updateMipmaps()
  end
end

---Draws in place of its own target.
---@param version shaderfx.Version
---@param target shaderfx.Target One that `canDrawOnto` has passed.
function Pass:drawOnto(version, target)
  Pass.prepare(version)
  love.graphics.setCanvas(target.canvas)
  if not self.shortcuts.fills then
    love.graphics.clear(0, 0, 0, 1, false, false)
  end
  self:fill(version)
end

return Pass
