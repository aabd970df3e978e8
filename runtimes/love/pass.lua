-- One pass of a plan: its selected program, what that reads, and the target that it draws.
local import = ...
local float = import("float") ---@type shaderfx.float
local outputDirectory = import("output_directory") ---@type shaderfx.outputDirectory
local Program = import("program") ---@type shaderfx.Program
local quad = import("quad") ---@type shaderfx.quad
local Sampler = import("sampler") ---@type shaderfx.Sampler
local state = import("state") ---@type shaderfx.state
local Uniforms = import("uniforms") ---@type shaderfx.Uniforms
local Version = import("version") ---@type shaderfx.Version

local LOVE_BLEND_MODES = { over = "alpha", add = "add", replace = "replace" }

---@class shaderfx.Pass: shaderfx.Schedulable
---@field index integer From 1.
---@field planned shaderfx.PlannedPass
---@field variant shaderfx.ProgramVariant
---@field code shaderfx.ProgramData
---@field samplers shaderfx.Sampler[]
---@field uniforms shaderfx.Uniforms
---@field output shaderfx.Slot
---@field isScene boolean It draws onto the game's active target.
---@field general shaderfx.Version
---@field version shaderfx.Version The one that it draws with.
---@field private storage shaderfx.Storage
---@field private parameters { uniform: table, value: number? }[] Empty unless the device has too few vectors for them.
---@field private clears boolean
---@field private defines string Of its switches.
---@field private readsFlags boolean A switch makes it read the flags of every sampler.
---@field private resources shaderfx.Resources
local Pass = {}
Pass.__index = Pass

---@param switches shaderfx.Switches
---@param others shaderfx.Switches?
local function addSwitches(switches, others)
  for name, value in pairs(others or {}) do
    switches[name] = value
  end
end

---@param switches shaderfx.Switches
---@return string defines In a fixed order, since they are the key of a compiled program.
local function formatSwitches(switches)
  local lines = {}
  for name, value in pairs(switches) do
    table.insert(lines, ("#define %s %d\n"):format(name, value))
  end
  table.sort(lines)
  return table.concat(lines)
end

---@param planned shaderfx.PlannedPass
---@param selected shaderfx.PassSelection
---@param executor shaderfx.Executor
---@return shaderfx.Pass
function Pass.new(planned, selected, executor)
  local variant, resource = selected.variant, executor.plan.resources[planned.target + 1]
  local self = setmetatable({ planned = planned, variant = variant, resource = resource, samplers = {} }, Pass)
  self.index, self.isScene, self.resources = resource.index + 1, resource.kind == "scene", executor.resources
  self.code = outputDirectory.read("programs/" .. variant.program .. ".lua")
  self.output = executor:getSlot({ resource = planned.target })
  self.storage = self.output.surface.storage
  self.clears = executor.device.mayTile or self.storage.channels ~= nil or not variant.fills

  local switches = {}
  addSwitches(switches, selected.border and selected.border.switches)
  for index, binding in ipairs(variant.bindings) do
    self.samplers[index] = Sampler.new(binding, self.code.samplers[index], selected.border, executor)
    addSwitches(switches, self.samplers[index].slot.surface.storage.reader_switches)
  end
  self.readsFlags = next(switches) ~= nil
  addSwitches(switches, self.storage.writer_switches)
  switches.SFX_OPAQUE = planned.opaque and 1 or nil
  self.defines = formatSwitches(switches)
  self.parameters = {}
  for _, uniform in ipairs(selected.fixesParameters and self.code.uniforms or {}) do
    self.parameters[#self.parameters + 1] = uniform.semantic == "FloatParameter" and { uniform = uniform } or nil
  end
  self:updateParameters(executor.context.values)
  self:compileGeneral(executor)
  return self
end

---@param executor shaderfx.Executor
function Pass:compileGeneral(executor)
  local program = self:compile({})
  self.uniforms = Uniforms.new(self, program, executor)
  self.general = Version.new(self, program, {})
  self.version = self.general
end

---Reads the parameters that are constants in every version.
---@param values table<string, number>
---@return boolean changed If so, all its versions are out of date.
function Pass:updateParameters(values)
  local hasChanged = false
  for _, parameter in ipairs(self.parameters) do
    local value = math.max(-float.LARGEST, math.min(values[parameter.uniform.name], float.LARGEST))
    hasChanged, parameter.value = hasChanged or value ~= parameter.value, value
  end
  return hasChanged
end

---@param fixed shaderfx.Fixed
---@return shaderfx.Program
function Pass:compile(fixed)
  local constants = {}
  for _, sampler in ipairs(self.samplers) do
    if sampler.uniform.state and (sampler.binding.atlas or sampler.binding.plane or self.readsFlags) then
      constants[sampler.uniform.state] = { [4] = sampler.generalFlags }
    end
  end
  for _, parameter in ipairs(self.parameters) do
    local uniform = parameter.uniform
    constants[uniform.vector] = constants[uniform.vector] or {}
    constants[uniform.vector][uniform.offset + 1] = parameter.value
  end
  for field, values in pairs(fixed) do
    local name = field.vector.name
    constants[name] = constants[name] or {}
    for component, value in ipairs(values) do
      constants[name][field.offset + component] = value
    end
  end
  local switches = next(fixed) and self.variant.specialization_switches or {}
  local defines = self.defines .. formatSwitches(switches) .. Version.defines(constants)
  local function compileProgram()
    return Program.compile(self.code, defines)
  end
  return self.resources:share(defines .. self.variant.program, compileProgram)
end

function Pass:selectSamplerStates()
  for _, sampler in ipairs(self.samplers) do
    sampler:selectState(self.output.surface)
  end
end

---@param writer shaderfx.Pass
---@return boolean isSampled Whether the current version reads what `writer` draws in this frame.
---@return boolean readsLevels
function Pass:samples(writer)
  local isSampled, readsLevels = false, false
  for _, sampler in ipairs(self.version.samplers) do
    if sampler.slot == writer.output then
      isSampled, readsLevels = true, readsLevels or sampler.state.mip_filter ~= nil
    end
  end
  return isSampled, readsLevels
end

---@param previous shaderfx.Pass
---@param keepsSize boolean? The picture must have the size that the author's last pass has.
---@return boolean? isCopy Whether the output of `previous` would do as the picture.
function Pass:isCopy(previous, keepsSize)
  if self.planned.is_stretch then
    return keepsSize or (self:samples(previous))
  end
  return self.planned.copies and self.samplers[1].state.source_size == "equal"
end

---@param target shaderfx.Target
---@return boolean
function Pass:canDrawOnto(target)
  local own = self.output.surface
  local hasSize = own.width == target.width and own.height == target.height
  local keepsValues = self.planned.opaque and self.storage.direct
  return hasSize and keepsValues and (self.variant.flips or not target.isWindow) or false
end

---Draws whatever a version's samplers read in place of their textures. This may change the target and the shader.
---@param version shaderfx.Version
function Pass.prepare(version)
  local samplers = version.samplers
  for index = 1, #samplers do
    samplers[index]:prepare(version.isCopied[index])
  end
end

---@param over love.BlendMode? What `over` stands for; by default, "alpha".
function Pass:setBlendMode(over)
  local blend = self.planned.blend
  love.graphics.setBlendMode(blend == "over" and over or LOVE_BLEND_MODES[blend], "premultiplied")
end

---Draws onto all of the active target.
---@param version shaderfx.Version
function Pass:fill(version)
  local channels = self.storage.channels
  version:activate()
  if self.planned.draw.kind ~= "quad" then
    quad.drawProbe(version.program)
  elseif channels then
    love.graphics.setColorMask(true, channels > 1, false, false)
    quad.fill()
    love.graphics.setColorMask(true, true, true, true)
  else
    quad.fill()
  end
end

---@private
---@param version shaderfx.Version
---@param outputCount integer
function Pass:drawPlanes(version, outputCount)
  local target = self.output.surface --[[@as shaderfx.PackedSurface]]
  Pass.prepare(version)
  for first = 1, #target.planes, outputCount do
    self.uniforms:setPlanes(target:activatePlanes(first, outputCount))
    if self.clears then
      love.graphics.clear(0, 0, 0, 0)
    end
    self:fill(version)
  end
end

---@param version shaderfx.Version
---@param geometry shaderfx.Geometry? With none, it fills its target.
function Pass:draw(version, geometry)
  local target = self.output.surface
  if self.variant.plane_output_count then
    return self:drawPlanes(version, self.variant.plane_output_count)
  elseif self.isScene then
    state.isolate(Pass.prepare, version)
  elseif self.clears then
    Pass.prepare(version)
    target:clear()
  else
    Pass.prepare(version)
    love.graphics.setCanvas(target.texture)
  end
  -- A driver may compile a program again for each blend mode, so a precompile sets it too.
  local blends = self.planned.blend ~= "replace"
  if blends then
    self:setBlendMode()
  end
  if geometry then
    geometry:drawPass(self)
  else
    self:fill(version)
  end
  if blends then
    love.graphics.setBlendMode("replace", "premultiplied")
  end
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
  if not self.variant.fills then
    love.graphics.clear(0, 0, 0, 1, false, false)
  end
  self:fill(version)
end

return Pass
