-- Finds presets in the folder, and loads each in the best dialect that works.
local import = ...
local arguments = import("arguments") ---@type shaderfx.arguments
local Device = import("device") ---@type shaderfx.Device
local outputDirectory = import("output_directory") ---@type shaderfx.outputDirectory
local Preset = import("presets/preset") ---@type shaderfx.Preset
local selection = import("selection") ---@type shaderfx.selection
local Surface = import("surface") ---@type shaderfx.Surface

---@class shaderfx.LoadOptions
---@field dialect shaderfx.Dialect? Use this one only.
---@field allowMediump boolean? Load on a device with no highp in pixel shaders, where the picture may be wrong.
---@field onError fun(message: string)? Told once when drawing starts to fail. By default, it prints.
---@field specialise shaderfx.Specialise? When values become constants. By default, "auto".

---@class shaderfx.loader
local loader = {}

---Raises an error if the device cannot run the artifact's plan.
---@param path string
---@param device shaderfx.Device
local function checkPlan(path, device)
  local artifact = outputDirectory.read(path)
  selection.selectPlan(artifact, device)
  for _, picture in ipairs(artifact.textures) do
    Surface.checkSize(picture.width, picture.height)
  end
end

---What the assets of a kind require of a device.
---@class shaderfx.DeviceChecks
---@field hasPrecision fun(device: shaderfx.Device, options: shaderfx.LoadOptions): boolean?
---@field runsAll fun(device: shaderfx.Device): boolean No plan needs to be read.

---@type shaderfx.DeviceChecks
local PLAN_CHECKS = {
  hasPrecision = function(device, options) return device.hasHighp or options.allowMediump end,
  runsAll = Device.meetsEveryPlan,
}
---@type shaderfx.DeviceChecks
local NO_CHECKS = { hasPrecision = function() return true end, runsAll = function() return true end }

---@class shaderfx.Kind
---@field field string Of the index.
---@field noun string
---@field checks shaderfx.DeviceChecks
---@field advice string For a name of this kind that is loaded as another.
---@field new fun(name: string, artifact: shaderfx.Artifact, device: shaderfx.Device, options: table): any

---@type shaderfx.Kind
local PRESET = {
  field = "presets",
  noun = "preset",
  checks = PLAN_CHECKS,
  advice = "it is a preset, so call load",
  new = Preset.new,
}
---@type shaderfx.Kind
local EFFECT = {
  field = "effects",
  noun = "effect",
  checks = PLAN_CHECKS,
  advice = "it is an effect, so call loadEffect",
  new = function(...) return import("effects/effect").new(...) end,
}
---@type shaderfx.Kind
local VISUALISER = {
  field = "visualisers",
  noun = "visualiser",
  checks = PLAN_CHECKS,
  advice = "it is a visualiser, so call loadVisualiser",
  new = function(...) return import("visualisers/visualiser").new(...) end,
}
---@type shaderfx.Kind
local BLOCK = {
  field = "blocks",
  noun = "block",
  checks = NO_CHECKS,
  advice = "it is a block, so call loadBlock",
  new = function(...) return import("blocks/block").new(...) end,
}

---@param kind shaderfx.Kind
---@return table<string, shaderfx.Dialect[]>
local function readIndex(kind)
  return outputDirectory.read("index.lua")[kind.field]
end

---@param wanted shaderfx.Dialect[]
---@param available shaderfx.Dialect[]
---@return shaderfx.Dialect[] common In the order of `wanted`.
local function intersect(wanted, available)
  local common = {}
  for _, dialect in ipairs(wanted) do
    for _, other in ipairs(available) do
      if dialect == other then
        table.insert(common, dialect)
      end
    end
  end
  return common
end

---@param message string
local function printError(message)
  print("shaderfx: " .. message)
end

---Raises an error if the device can run none of the `available` dialects.
---@param kind shaderfx.Kind
---@param name string
---@param available shaderfx.Dialect[]
---@param device shaderfx.Device
---@param options shaderfx.LoadOptions
---@return any
local function loadBest(kind, name, available, device, options)
  if not kind.checks.hasPrecision(device, options) then
    error("this device lacks highp in pixel shaders; load with allowMediump to accept a picture that may be wrong", 0)
  end
  local allowed = options.dialect and intersect({ options.dialect }, available) or available
  local candidates = intersect(device.dialects, allowed)
  if not candidates[1] then
    local asked = options.dialect and ("%s was asked for, "):format(tostring(options.dialect)) or ""
    local runs, has = table.concat(device.dialects, " and "), table.concat(available, ", ")
    error(("%sthis device runs %s, and the folder has %s"):format(asked, runs, has), 0)
  end
  local problems = {}
  local settled = { onError = options.onError or printError, specialise = options.specialise or "auto" }
  for _, dialect in ipairs(candidates) do
    local ok, result = pcall(function()
      return kind.new(name, outputDirectory.read(dialect .. "/" .. name .. ".lua"), device, settled)
    end)
    if ok then
      return result
    end
    table.insert(problems, dialect .. ": " .. tostring(result))
  end
  error(table.concat(problems, "\n"), 0)
end

---@param kind shaderfx.Kind
---@param requested string With or without its extension.
---@param options shaderfx.LoadOptions
---@return any
local function loadByName(kind, requested, options)
  local index = readIndex(kind)
  local name = index[requested] and requested or requested:gsub("%.slangp?$", ""):gsub("%.effect%.toml$", "")
  if not index[name] then
    local advice = arguments.suggest(name, index)
    for _, other in ipairs({ PRESET, EFFECT, VISUALISER, BLOCK }) do
      advice = readIndex(other)[name] and "; " .. other.advice or advice
    end
    error(("no such %s in %s%s"):format(kind.noun, outputDirectory.locate("index.lua"), advice), 0)
  end
  return loadBest(kind, name, index[name], Device.query(), options)
end

local OPTION_TYPES = { dialect = "string", allowMediump = "boolean", onError = "function", specialise = "string" }

---@param options any
---@return string? problem
local function checkOptions(options)
  if type(options) ~= "table" then
    return "the options of load are a table"
  end
  for key, value in pairs(options) do
    if not OPTION_TYPES[key] then
      return ("load has no option %s; it has allowMediump, dialect, onError and specialise"):format(tostring(key))
    elseif value and type(value) ~= OPTION_TYPES[key] then
      return ("the option %s is a %s"):format(key, OPTION_TYPES[key])
    end
  end
  if not ({ auto = true, always = true, never = true })[options.specialise or "auto"] then
    return 'the option specialise is "auto", "always" or "never"'
  end
end

---@param kind shaderfx.Kind
---@param name any
---@param options any
---@return any loaded
---@return string? problem
local function load(kind, name, options)
  if type(name) ~= "string" then
    return nil, ("the name of the %s is a string, not %s"):format(kind.noun, tostring(name))
  end
  local mistake = checkOptions(options or {})
  if mistake then
    error("shaderfx: " .. mistake, 3)
  end
  local ok, result = pcall(loadByName, kind, name, options or {})
  if ok then
    return result
  end
  return nil, name .. ": " .. tostring(result)
end

---@param kind shaderfx.Kind
---@param options any
---@return string[] names Of those that `load` takes with these options, as far as that is known without compiling.
local function list(kind, options)
  options = options or {}
  local mistake = checkOptions(options)
  if mistake then
    error("shaderfx: " .. mistake, 3)
  end
  local device, names = Device.query(), {}
  local meetsAll = kind.checks.runsAll(device)
  local runnable = options.dialect and intersect({ options.dialect }, device.dialects) or device.dialects
  for name, available in pairs(kind.checks.hasPrecision(device, options) and readIndex(kind) or {}) do
    for _, dialect in ipairs(intersect(runnable, available)) do
      if meetsAll or pcall(checkPlan, dialect .. "/" .. name .. ".lua", device) then
        table.insert(names, name)
        break
      end
    end
  end
  table.sort(names)
  return names
end

---Keeps a call from being a tail call, so that its error is raised at the game's line.
---@param ... any
---@return any ...
local function relay(...)
  return ...
end

---@param options shaderfx.LoadOptions?
---@return string[] names Of the presets that `load` takes on this device, sorted.
function loader.list(options)
  return relay(list(PRESET, options))
end

---@param options shaderfx.LoadOptions?
---@return string[] names The same for the effects.
function loader.listEffects(options)
  return relay(list(EFFECT, options))
end

---@param options shaderfx.LoadOptions?
---@return string[] names The same for the visualisers.
function loader.listVisualisers(options)
  return relay(list(VISUALISER, options))
end

---@param options shaderfx.LoadOptions?
---@return string[] names The same for the files of `fixed_function` blocks.
function loader.listBlocks(options)
  return relay(list(BLOCK, options))
end

---Compiles a preset's shaders and loads its textures.
---@param name string Its path in the pack, with or without its extension.
---@param options shaderfx.LoadOptions?
---@return shaderfx.Preset? preset
---@return string? problem What is missing, if there is no preset.
function loader.load(name, options)
  return relay(load(PRESET, name, options))
end

---The same for an effect.
---@param name string
---@param options shaderfx.LoadOptions?
---@return shaderfx.Effect? effect
---@return string? problem
function loader.loadEffect(name, options)
  return relay(load(EFFECT, name, options))
end

---The same for a visualiser.
---@param name string
---@param options shaderfx.LoadOptions?
---@return shaderfx.Visualiser? visualiser
---@return string? problem
function loader.loadVisualiser(name, options)
  return relay(load(VISUALISER, name, options))
end

---The same for a file of `fixed_function` blocks.
---@param name string
---@param options shaderfx.LoadOptions?
---@return shaderfx.Block? block
---@return string? problem
function loader.loadBlock(name, options)
  return relay(load(BLOCK, name, options))
end

return loader
