-- Prints, as one line of JSON each, the runtime's result for every case of fixture0.lua, fixture1.lua and so on.
local function import(name)
  return love.filesystem.load("player/" .. name .. ".lua")(import)
end
local selection, sizes = import("selection"), import("sizes")

local function toSet(list)
  local set = {}
  for _, item in ipairs(list) do
    set[item] = true
  end
  return set
end

local function formatList(items, format)
  local texts = {}
  for index, item in ipairs(items) do
    texts[index] = tostring(format(item, index))
  end
  return "[" .. table.concat(texts, ",") .. "]"
end

local function findIndex(list, item)
  for index, own in ipairs(item and list or {}) do
    if own == item then
      return index - 1
    end
  end
  return "null"
end

local evaluators = {}

function evaluators.selections(plan, case)
  local device = { limits = case.device.limits, noun = "it" }
  for _, key in ipairs({ "formats", "filterable_formats", "features" }) do
    device[key] = toSet(case.device[key])
  end
  local ok, result = pcall(selection.selectVariants, plan, device, toSet(case.power_of_two_resources))
  if not ok then
    return ('{"failing_pass":%s}'):format(assert(result:match("^pass (%d+): th"), result))
  end
  return ('{"programs":%s,"borders":%s,"storages":%s}'):format(
    formatList(result, function(own, index) return findIndex(plan.passes[index].variants, own.variant) end),
    formatList(result, function(own) return findIndex(own.variant.borders, own.border) end),
    formatList(result, function(own, index)
      local _, storageIndex = next(plan.resources[plan.passes[index].target + 1].storages)
      return findIndex(plan.storages[storageIndex + 1], own.storage)
    end)
  )
end

function evaluators.sizes(plan, case)
  local input, viewport = case.screen.input, { width = case.screen.viewport[1], height = case.screen.viewport[2] }
  local known = { [0] = { width = input[1], height = input[2] } }
  return formatList(plan.passes, function(pass)
    local extents = plan.resources[pass.target + 1].size
    local width = sizes.evaluateExtent(extents[1], "width", viewport, known)
    local height = sizes.evaluateExtent(extents[2], "height", viewport, known)
    known[pass.target] = { width = width, height = height }
    return ("[%d,%d]"):format(width, height)
  end)
end

function evaluators.atlases(_, case)
  return ("[%d,%d]"):format(sizes.evaluateAtlasSize({ width = case.size[1], height = case.size[2] }, case.levels))
end

function evaluators.runs(plan, case)
  local isUnsampled, passes = {}, {}
  for _, pair in ipairs(case.unsampled) do
    isUnsampled[pair[1] .. " " .. pair[2]] = true
  end
  for index, planned in ipairs(plan.passes) do
    passes[index] = { resource = plan.resources[planned.target + 1], target = planned.target }
    passes[index].samples = function(_, writer) return not isUnsampled[index - 1 .. " " .. writer.target], false end
  end
  selection.markRunningPasses(passes, #passes)
  return formatList(passes, function(pass) return pass.isNeeded end)
end

function love.load()
  local index = 0
  while love.filesystem.getInfo("fixture" .. index .. ".lua") do
    local fixture = require("fixture" .. index)
    for _, list in ipairs({ "selections", "sizes", "atlases", "runs" }) do
      for _, case in ipairs(fixture[list] or {}) do
        print(evaluators[list](fixture.plan, case))
      end
    end
    index = index + 1
  end
  love.event.quit()
end
