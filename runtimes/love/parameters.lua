-- The parameters of a preset or an effect. Each of those has these methods, and its own `assign`.
local import = ...
local arguments = import("arguments") ---@type shaderfx.arguments
local outputDirectory = import("output_directory") ---@type shaderfx.outputDirectory

local expect, isFinite, suggest = arguments.expect, arguments.isFinite, arguments.suggest

---@class shaderfx.Parameter
---@field id string
---@field description string
---@field value number
---@field default number What the preset gives it.
---@field minimum number
---@field maximum number
---@field step number
---@field kind "heading"|"note"|"switch"|"number"
---@field used boolean Some pass reads it.

---@class shaderfx.Tunable
---@field name string
---@field protected declared table[] The entries of the folder's parameter list.
---@field protected defaults table<string, number>
---@field protected values table<string, number>
---@field protected assign fun(self: any, id: string, value: number)
local Tunable = {}

---@protected
---@param artifact shaderfx.Artifact
function Tunable:readParameters(artifact)
  self.declared, self.defaults, self.values = outputDirectory.read(artifact.parameters).parameters, {}, {}
  for _, parameter in ipairs(self.declared) do
    self.defaults[parameter.id] = artifact.values[parameter.id] or parameter.initial
    self.values[parameter.id] = self.defaults[parameter.id]
  end
end

---@return shaderfx.Parameter[] parameters In declaration order.
function Tunable:getParameters()
  local parameters = {}
  for index, declared in ipairs(self.declared) do
    parameters[index] = {
      id = declared.id,
      description = declared.description,
      value = self.values[declared.id],
      default = self.defaults[declared.id],
      minimum = declared.minimum,
      maximum = declared.maximum,
      step = declared.step,
      kind = declared.kind,
      used = declared.used,
    }
  end
  return parameters
end

---@param id string
---@return number? value Absent if the preset has no such parameter.
function Tunable:getParameter(id)
  return self.values[id]
end

---@param id string
---@param value number|boolean
function Tunable:setParameter(id, value)
  if not self.defaults[id] then
    error(("shaderfx: %s has no parameter %s%s"):format(self.name, tostring(id), suggest(id, self.defaults)), 2)
  end
  if type(value) == "boolean" then
    value = value and 1 or 0
  end
  expect(isFinite(value), "a parameter's value must be a finite number")
  self:assign(id, value)
end

---@param id string
function Tunable:resetParameter(id)
  return self:setParameter(id, self.defaults[id])
end

function Tunable:resetParameters()
  self:setValues({})
end

---@return table<string, number> values Of every parameter, by id: a copy that a game can save.
function Tunable:getValues()
  local values = {}
  for id, value in pairs(self.values) do
    values[id] = value
  end
  return values
end

---Sets every parameter. A save may be older than the preset, so one that it has no number for gets its default.
---@param values table<string, number>
function Tunable:setValues(values)
  expect(type(values) == "table", "setValues takes a table")
  for id, default in pairs(self.defaults) do
    self:assign(id, isFinite(values[id]) and values[id] or default)
  end
end

---@class shaderfx.parameters
local parameters = {}

---@param class table
function parameters.addMethodsTo(class)
  for name, method in pairs(Tunable) do
    class[name] = method
  end
end

return parameters
