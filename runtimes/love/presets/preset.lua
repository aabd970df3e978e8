-- A loaded preset, as a game sees it: what every screen does, and its own parameters and inputs.
local import = ...
local arguments = import("arguments") ---@type shaderfx.arguments
local blit = import("blit") ---@type shaderfx.blit
local Input = import("input") ---@type shaderfx.Input
local parameters = import("parameters") ---@type shaderfx.parameters
local Playback = import("playback") ---@type shaderfx.Playback
local Screen = import("presets/screen") ---@type shaderfx.Screen
local state = import("state") ---@type shaderfx.state
local supplied = import("supplied") ---@type shaderfx.supplied

local expect, isFinite, suggest = arguments.expect, arguments.isFinite, arguments.suggest

---@class shaderfx.Preset: shaderfx.Screen, shaderfx.Tunable
---@field dialect shaderfx.Dialect
---@field substitutions { pass: integer, wanted: string, used: string }[] Empty unless the artifact is migrated.
---@field package playback shaderfx.Playback
---@field private capacities table<string, number> How many numbers each input takes.
---@field private isLookup table<string, boolean> For each texture that the game may set.
local Preset = setmetatable({}, Screen)
Preset.__index = Preset
parameters.addMethodsTo(Preset)

---Raises an error if the device cannot draw the preset, and then holds nothing.
---@param name string
---@param artifact shaderfx.Artifact
---@param device shaderfx.Device
---@param options shaderfx.LoadOptions With every default filled in.
---@return shaderfx.Preset
function Preset.new(name, artifact, device, options)
  local self = setmetatable({ name = name, dialect = artifact.dialect, isLookup = {} }, Preset)
  self:readParameters(artifact)
  for _, picture in ipairs(artifact.textures) do
    self.isLookup[picture.name] = true
  end
  for _, texture in ipairs(artifact.game_textures) do
    self.isLookup[texture] = false
  end
  self.playback = Playback.new(name, artifact, device, options, self.values)
  local executor = self.playback.chains.main.executor
  self.playbacks, self.substitutions, self.capacities = { self.playback }, executor.substitutions, {}
  for _, input in ipairs(artifact.inputs) do
    -- One that no pass reads takes any number.
    self.capacities[input] = executor.plan.inputs[input] or math.huge
  end
  return self
end

---As in RetroArch's preset files, the value may lie outside the parameter's range.
---@protected
---@param id string
---@param value number
function Preset:assign(id, value)
  self.playback:change(self.values, id, value)
end

local numbers = {}

---Sets what a shader declares with `#pragma shaderfx input`. Numbers that are left over become 0.
---@param name string
---@param ... number|boolean|love.Transform|table Lists may nest. A matrix goes by columns.
function Preset:setInput(name, ...)
  local capacity, count = self.capacities[name], 0
  if not capacity then
    error(("shaderfx: %s has no input %s%s"):format(self.name, tostring(name), suggest(name, self.capacities)), 2)
  end
  for index = 1, select("#", ...) do
    count = count and arguments.flatten((select(index, ...)), numbers, count)
  end
  expect(count, "an input takes finite numbers, booleans, Transforms and lists of those")
  if count > capacity then
    error(("shaderfx: %d numbers are too many for the input %s"):format(count, name), 2)
  end
  local values = self.playback.context.inputs[name]
  for index = 1, math.max(count, #values) do
    self.playback:change(values, index, index <= count and numbers[index] or 0)
  end
end

---Replaces a lookup texture, or sets what a shader declares with `#pragma shaderfx texture`.
---@param name string
---@param texture love.Texture? Each draw reads it as it then is. With nil, the preset's own is back.
function Preset:setTexture(name, texture)
  local isLookup, playback = self.isLookup[name], self.playback
  if isLookup == nil then
    error(("shaderfx: %s reads no texture %s%s"):format(self.name, tostring(name), suggest(name, self.isLookup)), 2)
  end
  expect(texture == nil or Input.accepts(texture), "setTexture takes nil, or a readable 2D Canvas or Image")
  local textures = playback.context.textures
  local before = textures[name]
  textures[name] = texture
  local comesOrGoes = isLookup and (before == nil) ~= (texture == nil)
  if playback.chains.main and (comesOrGoes or supplied.formatFor(before) ~= supplied.formatFor(texture)) then
    local ok, problem = pcall(playback.rebuild, playback)
    if not ok then
      textures[name] = before
      error(("shaderfx: %s: %s"):format(self.name, tostring(problem)), 2)
    end
  end
end

---@return string? problem Why this device draws the author's passes, although the artifact has faster ones.
function Preset:getOptimizerProblem()
  return self.playback.optimizerProblem
end

---For debugging: from the next draw on, every pass draws to a target of its own, even one that nothing reads.
---@param keeps boolean
function Preset:keepPasses(keeps)
  self.playback:change(self.playback.context, "keepsPasses", keeps and true or false)
end

---@param chain shaderfx.ChainInstance?
---@return shaderfx.Pass[] passes Those of the preset's file.
local function listAuthorPasses(chain)
  local passes = {}
  for _, pass in ipairs(chain and chain.executor.passes or {}) do
    passes[#passes + 1] = not (pass.planned.is_table or pass.planned.is_stretch) and pass or nil
  end
  return passes
end

---@return shaderfx.Size[] sizes Of each pass's output in the last draw, the first at 1.
function Preset:getPassSizes()
  local chain, sizes = self.playback.chains.main, {}
  for index, pass in ipairs(listAuthorPasses(chain)) do
    sizes[index] = { width = pass.output.surface.width, height = pass.output.surface.height }
  end
  return sizes
end

---Draws what a pass wrote in the last draw, opaque and unfiltered, onto a rectangle of the active target.
---@param number integer From 0, as in the preset's file.
---@param x number
---@param y number
---@param width number
---@param height number
function Preset:drawPass(number, x, y, width, height)
  local chain = self.playback.chains.main
  expect(self.playback.context.keepsPasses and chain and chain.frameCount, "drawPass needs keepPasses, and then a draw")
  local passes = listAuthorPasses(chain)
  expect(arguments.isWhole(number, 0, #passes - 1), "drawPass takes the number of a pass, from 0")
  expect(isFinite(x) and isFinite(y) and isFinite(width) and isFinite(height), "drawPass takes a rectangle")
  local target = love.graphics.getCanvas()
  assert(state.protect(function()
    local output = passes[number + 1].output.surface:toPlain()
    love.graphics.setCanvas(target)
    blit.draw(blit.opaque(output, love.graphics.isGammaCorrect()), output, "nearest", x, y, width, height)
  end))
end

return Preset
