-- A pass's program, compiled with some of its values as constants. With none, it is the general version.
local import = ...
local float = import("float") ---@type shaderfx.float

---@alias shaderfx.Fixed table<shaderfx.Field, number[]> The fields that are constants, with their values.

---@class shaderfx.Version
---@field program shaderfx.Program
---@field fixed shaderfx.Fixed
---@field samplers shaderfx.Sampler[] Those that the driver kept, like the vectors and the counters.
---@field isCopied boolean[] For each of those: another needs its texture in another state.
---@field private vectors shaderfx.Vector[]
---@field counters shaderfx.Counter[]
---@field private uniforms shaderfx.Uniforms
---@field private revision integer? That of the uniforms when they were last sent.
local Version = {}
Version.__index = Version

---@generic T
---@param list T[]
---@param isKept fun(item: T): boolean
---@return T[]
local function filtered(list, isKept)
  local kept = {}
  for _, item in ipairs(list) do
    if isKept(item) then
      table.insert(kept, item)
    end
  end
  return kept
end

---The `#define` lines that put constants into a program's vectors.
---@param constants table<string, table<integer, number>> By the vector's name, and then by component.
---@return string
function Version.defines(constants)
  local lines = {}
  for name, values in pairs(constants) do
    local parts = {}
    for component = 1, 4 do
      local value = values[component]
      parts[component] = value and float.literal(value) or name .. "." .. ("xyzw"):sub(component, component)
    end
    table.insert(lines, ("#define %s vec4(%s)\n"):format(name:upper(), table.concat(parts, ", ")))
  end
  table.sort(lines)
  return table.concat(lines)
end

---@param pass shaderfx.Pass
---@param program shaderfx.Program
---@param fixed shaderfx.Fixed
---@return shaderfx.Version
function Version.new(pass, program, fixed)
  local self = { program = program, fixed = fixed, uniforms = pass.uniforms }
  self.samplers = filtered(pass.samplers, function(sampler) return program:has(sampler.uniform.uniform) end)
  self.isCopied = {}
  for index, sampler in ipairs(self.samplers) do
    local function hasSameTexture(other) return other ~= sampler and other.slot == sampler.slot end
    self.isCopied[index] = sampler.binding.conflicts and filtered(self.samplers, hasSameTexture)[1] ~= nil
  end
  self.vectors = filtered(pass.uniforms.vectors, function(vector) return program:has(vector.name) end)
  self.counters = filtered(pass.uniforms.counters, function(counter) return program:has(counter.vector.name) end)
  return setmetatable(self, Version)
end

---@param field shaderfx.Field
---@return boolean differs Whether the field is a constant here, and now has another value.
function Version:contradicts(field)
  local values = self.fixed[field]
  for component = 1, values and field.count or 0 do
    if values[component] ~= field.vector[field.offset + component] then
      return true
    end
  end
  return false
end

---@return boolean holds Whether its constants are still the pass's values.
function Version:holds()
  for field in pairs(self.fixed) do
    if self:contradicts(field) then
      return false
    end
  end
  return true
end

---Makes it the active shader, with its textures and uniforms up to date.
function Version:activate()
  local program, samplers, counters, uniforms = self.program, self.samplers, self.counters, self.uniforms
  love.graphics.setShader(program.shader)
  for index = 1, #samplers do
    samplers[index]:bind(program)
  end
  for index = 1, #counters do
    local counter = counters[index]
    counter.vector[counter.offset + 1] = counter.read()
    program:send(counter.vector)
  end
  if self.revision ~= uniforms.revision or program.user ~= self.vectors then
    self.revision, program.user = uniforms.revision, self.vectors
    for index = 1, #self.vectors do
      program:send(self.vectors[index])
    end
  end
end

return Version
