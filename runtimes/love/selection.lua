-- Selects a plan's variants for a device. `tests/conformance` holds it to the compiler's selection.
local import = ...
local outputDirectory = import("output_directory") ---@type shaderfx.outputDirectory
local requirements = import("requirements") ---@type shaderfx.requirements

---@class shaderfx.PassSelection
---@field variant shaderfx.ProgramVariant
---@field border shaderfx.BorderVariant?
---@field storage shaderfx.Storage? Absent for the scene.
---@field fixesParameters boolean? The device has too few uniform vectors, so the parameters are constants.

---@class shaderfx.selection
local selection = {}

local NO_READERS = {}

---@param plan shaderfx.Plan
---@param pictures shaderfx.TextureData[]
---@param replacements table<string, love.Texture> What the game has set, by name.
---@return table<integer, boolean> isPowerOfTwo By resource.
function selection.findPowersOfTwo(plan, pictures, replacements)
  local isPowerOfTwo = {}
  for index, resource in ipairs(plan.resources) do
    local picture = resource.kind == "lookup" and pictures[resource.index + 1]
    if picture and not replacements[picture.name] then
      isPowerOfTwo[index - 1] = math.frexp(picture.width) == 0.5 and math.frexp(picture.height) == 0.5
    end
  end
  return isPowerOfTwo
end

---Raises an error if the device meets none of `variants`.
---@param plan shaderfx.Plan
---@param pass shaderfx.PlannedPass
---@param variants shaderfx.ProgramVariant[] Some of the pass's.
---@param device shaderfx.DeviceDescription
---@param isPowerOfTwo table<integer, boolean>
---@return shaderfx.PassSelection
function selection.selectForPass(plan, pass, variants, device, isPowerOfTwo)
  local variant, target = requirements.select(variants, device, isPowerOfTwo), plan.resources[pass.target + 1]
  local storages = target.kind == "target" and plan.storages[select(2, next(target.storages)) + 1]
  local ofParameters = variant.parameter_uniforms
  return {
    variant = variant,
    border = variant.borders and requirements.select(variant.borders, device, isPowerOfTwo),
    storage = storages and requirements.select(storages, device, isPowerOfTwo) or nil,
    fixesParameters = ofParameters and requirements.findExceededLimit(ofParameters, device) ~= nil,
  }
end

---@param plan shaderfx.Plan
---@param pass shaderfx.PlannedPass
---@param refused shaderfx.PassSelection One that the driver did not compile.
---@param device shaderfx.DeviceDescription
---@param isPowerOfTwo table<integer, boolean>
---@return shaderfx.PassSelection[] fallbacks The later ones that the device meets, then all with constant parameters.
local function listFallbacks(plan, pass, refused, device, isPowerOfTwo)
  local fallbacks, withConstants, isReached = {}, {}, false
  for _, variant in ipairs(pass.variants) do
    isReached = isReached or variant == refused.variant
    local ok, selected = pcall(selection.selectForPass, plan, pass, { variant }, device, isPowerOfTwo)
    if ok and isReached then
      fallbacks[#fallbacks + 1] = variant ~= refused.variant and selected or nil
      if variant.parameter_uniforms and not selected.fixesParameters then
        table.insert(withConstants, setmetatable({ fixesParameters = true }, { __index = selected }))
      end
    end
  end
  for _, selected in ipairs(withConstants) do
    table.insert(fallbacks, selected)
  end
  return fallbacks
end

---@alias shaderfx.Candidates fun(): shaderfx.PassSelection?

---@param plan shaderfx.Plan
---@param pass shaderfx.PlannedPass
---@param first shaderfx.PassSelection
---@param device shaderfx.DeviceDescription
---@param isPowerOfTwo table<integer, boolean>
---@return shaderfx.Candidates iterator It gives `first`, and then what to try if the driver refuses that.
function selection.iterateCandidates(plan, pass, first, device, isPowerOfTwo)
  local index, fallbacks = -1, nil
  return function()
    index = index + 1
    if index == 0 then
      return first
    end
    fallbacks = fallbacks or listFallbacks(plan, pass, first, device, isPowerOfTwo)
    return fallbacks[index]
  end
end

---Raises an error if the device cannot run the plan.
---@param plan shaderfx.Plan
---@param device shaderfx.DeviceDescription
---@param isPowerOfTwo table<integer, boolean>
---@return shaderfx.PassSelection[]
function selection.selectVariants(plan, device, isPowerOfTwo)
  local selections = {}
  for index, pass in ipairs(plan.passes) do
    local ok, result = pcall(selection.selectForPass, plan, pass, pass.variants, device, isPowerOfTwo)
    selections[index] = ok and result or error(("pass %d: %s"):format(index - 1, result), 0)
  end
  return selections
end

---Reads the first plan that the device can run. With none, it raises the error of the last.
---@param artifact shaderfx.Artifact
---@param device shaderfx.DeviceDescription
---@param skipsFirst boolean?
---@return shaderfx.Plan
---@return shaderfx.PassSelection[] selections While the game has replaced no lookup texture.
---@return string? optimizerProblem Why the device cannot run the optimised plan.
function selection.selectPlan(artifact, device, skipsFirst)
  local paths = { artifact.plan or error("the artifact has no plan; convert it again", 0) }
  local problem, optimizerProblem
  for index, path in ipairs(artifact.fallback_plans or {}) do
    paths[index + 1] = path
  end
  for index = skipsFirst and 2 or 1, #paths do
    local plan = outputDirectory.read(paths[index]).plan
    local isPowerOfTwo = selection.findPowersOfTwo(plan, artifact.textures, {})
    local ok, result = pcall(selection.selectVariants, plan, device, isPowerOfTwo)
    if ok then
      return plan, result, optimizerProblem
    end
    problem, optimizerProblem = result, plan.is_optimized and result or optimizerProblem
  end
  error(problem, 0)
end

---@class shaderfx.Schedulable
---@field resource shaderfx.Resource Its target.
---@field isNeeded boolean?
---@field hasLevelsRead boolean?
---@field samples fun(self: any, writer: any): boolean, boolean Whether it reads that pass's target, and its mip levels.

---Evaluates each pass's condition for running. It makes no garbage.
---@param passes shaderfx.Schedulable[]
---@param pictureIndex integer Of the pass whose target is the picture.
---@param keepsAll boolean?
function selection.markRunningPasses(passes, pictureIndex, keepsAll)
  for index = #passes, 1, -1 do
    local pass = passes[index]
    local hasHistory, readers = pass.resource.history ~= nil, pass.resource.readers or NO_READERS
    pass.isNeeded, pass.hasLevelsRead = keepsAll or hasHistory or index == pictureIndex, hasHistory
    for readerIndex = 1, #readers do
      local reader = passes[readers[readerIndex] + 1]
      if reader.isNeeded then
        local isSampled, readsLevels = reader:samples(pass)
        pass.isNeeded, pass.hasLevelsRead = pass.isNeeded or isSampled, pass.hasLevelsRead or readsLevels
      end
    end
  end
end

return selection
