-- A loaded effect, as a game sees it.
local import = ...
local arguments = import("arguments") ---@type shaderfx.arguments
local Input = import("input") ---@type shaderfx.Input
local parameters = import("parameters") ---@type shaderfx.parameters
local Renderer = import("effects/renderer") ---@type shaderfx.EffectRenderer
local rules = import("rules") ---@type shaderfx.Rules
local selection = import("selection") ---@type shaderfx.selection
local Sprites = import("effects/sprites") ---@type shaderfx.Sprites
local supplied = import("supplied") ---@type shaderfx.supplied
local Surface = import("surface") ---@type shaderfx.Surface

local expect, isFinite, isObject = arguments.expect, arguments.isFinite, arguments.isObject
local max, min = math.max, math.min

local LARGEST_SEED = 65535
-- Keeps a size that is a whole number of particles from rounding up to one more in the GPU's division.
local CELL_MARGIN = 1 + 2 ^ -20
local INPUTS = { "dimensions", "effect_values", "sfx_tint", "sfx_settings", "sfx_timing", "sfx_matrix" }

---The bytes of each loaded effect's targets.
---@type table<shaderfx.Effect, integer>
local targetBytes = setmetatable({}, { __mode = "k" })

---@class shaderfx.Effect: shaderfx.Tunable
---@field dialect shaderfx.Dialect
---@field pipeline string
---@field padding integer
---@field travels boolean Its code reads what `setTravel` sets.
---@field package renderer shaderfx.EffectRenderer? Absent once it is released.
---@field private artifact shaderfx.Artifact
---@field private context shaderfx.Context
---@field private sprites shaderfx.Sprites? Absent for a surface.
---@field private setup shaderfx.ExecutorSetup
---@field private artwork shaderfx.Surface The texture of the mesh that is being drawn.
---@field private white shaderfx.Surface? The texture of a mesh that has none.
---@field private positions table<string, integer> Of the parameters.
---@field private isInteger table<string, boolean>
---@field private hasTexture table<string, boolean>
---@field private travel number[]
---@field private hasMatrix boolean?
---@field private onError fun(message: string)
---@field private problem string? That of the last draw.
local Effect = {}
Effect.__index = Effect
parameters.addMethodsTo(Effect)

---Raises an error if the targets would be too many.
---@param bytes integer
local function checkTargetBytes(bytes)
  local loaded = 0
  for _, other in pairs(targetBytes) do
    loaded = loaded + other
  end
  if bytes + loaded > rules.loaded_target_bytes then
    error(("the targets of the loaded effects would pass %d MiB"):format(rules.loaded_target_bytes / 2 ^ 20), 0)
  end
end

---Raises an error if the device cannot draw the effect, and then holds nothing.
---@param name string
---@param artifact shaderfx.Artifact
---@param device shaderfx.Device
---@param options shaderfx.LoadOptions With every default filled in.
---@return shaderfx.Effect
function Effect.new(name, artifact, device, options)
  local effect, plan, selections = artifact.effect, selection.selectPlan(artifact, device)
  checkTargetBytes(plan.fixed_target_bytes)
  local self = setmetatable({ name = name, dialect = artifact.dialect, artifact = artifact }, Effect)
  self.pipeline, self.padding, self.travels = effect.pipeline, effect.padding, effect.travels
  self.onError, self.travel, self.positions, self.isInteger, self.hasTexture = options.onError, {}, {}, {}, {}
  self.context = { inputs = {}, values = {}, textures = {}, draws = 0, revision = 0 }
  for _, input in ipairs(INPUTS) do
    self.context.inputs[input] = {}
  end
  -- A probe or a warm-up draws before any size is known.
  self.context.inputs.dimensions = { 1, 1, 1, 1 }
  self.setup = { artifact = artifact, plan = plan, selections = selections, device = device, context = self.context }
  self.setup.specialise = options.specialise
  self.setup.inputFormat = effect.pipeline ~= "surface" and love.graphics.isGammaCorrect() and "srgba8" or "rgba8"
  self.artwork = Surface.new(Surface.PLAIN)
  -- A mesh's texture keeps the filter and the wrap that the game gave it.
  self.artwork.setSampling = function() end
  self:readParameters(artifact)
  for _, id in ipairs(effect.integers) do
    self.isInteger[id] = true
  end
  for _, picture in ipairs(artifact.textures) do
    self.hasTexture[picture.name] = true
  end
  for position, parameter in ipairs(self.declared) do
    self.positions[parameter.id] = position
  end
  self:resetParameters()
  self.renderer = Renderer.new(self.setup)
  local storage = self.renderer.executor.inputSlots.storage
  self.sprites = effect.pipeline ~= "surface" and Sprites.new(effect, storage) or nil
  targetBytes[self] = plan.fixed_target_bytes
  return self
end

---@private
---@param ok boolean
---@param problem string?
function Effect:report(ok, problem)
  local message = not ok and self.name .. ": " .. tostring(problem) or nil
  if message and not self.problem then
    pcall(self.onError, message)
  end
  self.problem = message
end

---Draws the sprites that are waiting.
---@private
function Effect:flush()
  if self.sprites and self.sprites.count > 0 then
    self:report(self.renderer:drawSprites(self.sprites))
    self.sprites:clear()
  end
end

---A recipe is checked only within its parameters' ranges, so values are held to those.
---@protected
---@param id string
---@param value number
function Effect:assign(id, value)
  local position = self.positions[id]
  local declared = self.declared[position]
  value = max(declared.minimum, min(self.isInteger[id] and math.floor(value + 0.5) or value, declared.maximum))
  if value ~= self.values[id] then
    self:flush()
    self.context.revision = self.context.revision + 1
  end
  local isCell = position == 1 and self.pipeline == "particles"
  self.values[id], self.context.inputs.effect_values[position] = value, isCell and value * CELL_MARGIN or value
end

---@param share number Of a fade.
---@return number
local function ease(share)
  return share >= 1 and 1 or share * share * (3 - 2 * share)
end

---@param progress number From 0 to 1.
---@return number strength That of a draw which gives none.
function Effect:getStrength(progress)
  local effect = self.artifact.effect
  progress = max(0, min(progress, 1))
  local rise = effect.fade_in > 0 and ease(progress / effect.fade_in) or 1
  local fall = effect.fade_out > 0 and ease((1 - progress) / effect.fade_out) or 1
  return rise * fall
end

---Raises an error at the game's line for a value that is no finite number.
---@private
---@param time number?
---@param progress number?
---@param strength number?
---@param seed number?
---@return number time
---@return number progress
---@return number strength
---@return number seed
function Effect:timing(time, progress, strength, seed)
  time, progress, seed = time or 0, progress or 0, seed or 0
  if not (isFinite(time) and isFinite(progress) and isFinite(strength or 0) and isFinite(seed)) then
    error("shaderfx: the time, progress, strength and seed of an effect are finite numbers", 3)
  elseif self.pipeline ~= "sprite" and math.abs(seed) > LARGEST_SEED then
    error(("shaderfx: the seed of %s is at most %d, of either sign"):format(self.name, LARGEST_SEED), 3)
  end
  return time, max(0, min(progress, 1)), max(0, min(strength or self:getStrength(progress), 1)), seed
end

---Starts a batch of sprites from one texture. The graphics state must stay as it is until `finish`.
---@param texture love.Texture
function Effect:begin(texture)
  expect(self.renderer, "the effect has been released")
  expect(self.sprites, "a surface effect is drawn with drawMesh")
  expect(Input.accepts(texture), "an effect takes a readable 2D Canvas or Image")
  self:flush()
  self.sprites.texture = texture
end

---@param quad love.Quad? The part of the texture. It may be nil or left out, for all of it.
---@param x number?
---@param y number?
---@param time number? In seconds.
---@param progress number? From 0 to 1.
---@param strength number? From 0 to 1. By default, it follows the progress.
---@param seed number?
function Effect:add(quad, x, y, time, progress, strength, seed)
  if type(quad) == "number" then
    quad, x, y, time, progress, strength, seed = nil, quad, x, y, time, progress, strength
  end
  local sprites = self.sprites
  x, y = x or 0, y or 0
  expect(sprites and sprites.texture, "add comes between begin and finish")
  expect(isFinite(x) and isFinite(y), "a sprite's x and y are finite numbers")
  expect(not quad or sprites:knows(quad) or isObject(quad, "Quad"), "a sprite's part of its texture is a Quad")
  time, progress, strength, seed = self:timing(time, progress, strength, seed)
  if sprites:isFull(quad) then
    self:flush()
  end
  sprites:add(quad, x, y, time, progress, strength, seed)
end

---Does the off-screen work now, so that `finish` or `drawMesh` changes no canvas. A change of canvas loses a temporary
---stencil or depth buffer.
---@return boolean ok
---@return string? problem
function Effect:prepare()
  expect(self.renderer, "the effect has been released")
  local sprites = self.sprites
  if not sprites then
    self:setArtwork(nil)
    self:report(self.renderer:prepareMeshes(self.artwork))
    self.artwork.texture = nil
    return not self.problem, self.problem
  end
  expect(sprites.texture, "prepare comes between add and finish")
  expect(sprites.count <= 1 or not self.renderer.hasTargets, "an effect with targets prepares one sprite at a time")
  if sprites.count > 0 then
    self:report(self.renderer:prepareSprites(sprites))
    sprites.isPrepared = not self.problem
  end
  return not self.problem, self.problem
end

---Does one step of the compiling that the first draw onto the active target would do, and draws nothing.
---@return boolean isWarm No step was left.
function Effect:warm()
  expect(self.renderer, "the effect has been released")
  expect(not (self.sprites and self.sprites.texture), "warm comes before begin, or after finish")
  self:setArtwork(nil)
  local isWarm = self.renderer:warm(self.artwork)
  self.artwork.texture = nil
  return isWarm
end

---Draws the batch, with the game's transform, colour and blend mode.
---@return boolean ok
---@return string? problem
function Effect:finish()
  expect(self.sprites and self.sprites.texture, "finish comes after begin")
  self:flush()
  self.sprites.texture = nil
  return not self.problem, self.problem
end

---Draws one sprite.
---@param texture love.Texture
---@param ... any As for `add`.
---@return boolean ok
---@return string? problem
function Effect:draw(texture, ...)
  self:begin(texture)
  self:add(...)
  return self:finish()
end

---Says where the next sprites come from and go to, as their x and y would be there. With nothing, they stand still.
---@param startX number?
---@param startY number?
---@param endX number?
---@param endY number?
function Effect:setTravel(startX, startY, endX, endY)
  expect(self.sprites, "a surface effect has no travel")
  local isWay = isFinite(startX) and isFinite(startY) and isFinite(endX) and isFinite(endY)
  expect(isWay or startX == nil, "setTravel takes four finite numbers, or nothing")
  local travel = self.travel
  travel[1], travel[2], travel[3], travel[4] = startX, startY, endX, endY
  self.sprites.travel = isWay and travel or nil
end

---Gives the next sprites a separate body and label from their texture. By default, all of a sprite is its body.
---@param body love.Quad?
---@param label love.Quad?
function Effect:setRegions(body, label)
  expect(self.sprites, "a surface effect has no regions")
  expect((not body or isObject(body, "Quad")) and (not label or isObject(label, "Quad")), "setRegions takes Quads")
  self.sprites.body, self.sprites.label = body, label
end

local numbers = {}

---Sets the matrix from a mesh's positions to clip space, with y up. With nil, positions are LÖVE's coordinates.
---@param matrix love.Transform|table? A Transform, or 16 numbers by columns.
function Effect:setMatrix(matrix)
  expect(matrix == nil or arguments.flatten(matrix, numbers, 0) == 16, "setMatrix takes a Transform or 16 numbers")
  self.hasMatrix = matrix ~= nil
  for index = 1, 16 do
    self.context.inputs.sfx_matrix[index] = matrix and numbers[index] or 0
  end
end

---@private
---@param texture love.Texture? Of a mesh. With none, the artwork is white.
function Effect:setArtwork(texture)
  self.white = self.white or Surface.fromImage(love.image.newImageData(1, 1, "rgba8", "\255\255\255\255"), false)
  local artwork, dimensions = self.artwork, self.context.inputs.dimensions
  artwork.texture = texture or self.white.texture
  local facts = Input.factsOf(artwork.texture)
  artwork.width, artwork.height, dimensions[3], dimensions[4] = facts.width, facts.height, facts.width, facts.height
end

---Draws a mesh with a surface effect, with the game's transform, colour, blend mode, depth test and culling.
---@param mesh love.Mesh
---@param time number?
---@param progress number?
---@param strength number?
---@param seed number?
---@return boolean ok
---@return string? problem
function Effect:drawMesh(mesh, time, progress, strength, seed)
  expect(self.renderer, "the effect has been released")
  expect(not self.sprites, "only a surface effect has drawMesh")
  expect(isObject(mesh, "Mesh"), "drawMesh takes a Mesh")
  local inputs, artwork = self.context.inputs, self.artwork
  local timing, matrix, texture = inputs.sfx_timing, inputs.sfx_matrix, mesh:getTexture()
  timing[1], timing[2], timing[3], timing[4] = self:timing(time, progress, strength, seed)
  if not self.hasMatrix then
    local target = Input.factsOfTarget()
    -- LÖVE's own depth runs from 10 to -10.
    matrix[1], matrix[6], matrix[11] = 2 / target.unitWidth, -2 / target.unitHeight, -0.1
    matrix[13], matrix[14], matrix[16] = -1, 1, 1
  end
  expect(not texture or Input.accepts(texture), "a mesh's texture must be a readable 2D Canvas or Image")
  self:setArtwork(texture)
  self:report(self.renderer:drawMesh(mesh, artwork))
  artwork.texture = nil
  return not self.problem, self.problem
end

---Replaces one of the effect's textures.
---@param name string
---@param texture love.Texture? Each draw reads it as it then is. With nil, the effect's own is back.
function Effect:setTexture(name, texture)
  local known, textures = self.hasTexture, self.context.textures
  if not known[name] then
    error(("shaderfx: %s reads no texture %s%s"):format(self.name, tostring(name), arguments.suggest(name, known)), 2)
  end
  expect(self.renderer, "the effect has been released")
  expect(texture == nil or Input.accepts(texture), "setTexture takes nil, or a readable 2D Canvas or Image")
  self:flush()
  local before = textures[name]
  textures[name] = texture
  self.renderer:discardPreparation()
  if (before == nil) ~= (texture == nil) or supplied.formatFor(before) ~= supplied.formatFor(texture) then
    local ok, result = pcall(Renderer.new, self.setup)
    if not ok then
      textures[name] = before
      error(("shaderfx: %s: %s"):format(self.name, tostring(result)), 2)
    end
    self.renderer.executor:release()
    self.renderer = result
  end
end

---Frees its shaders, targets and textures at once.
function Effect:release()
  if self.sprites then
    self.sprites:clear()
    self.sprites.texture = nil
    self.sprites.atlas:release()
  end
  if self.renderer then
    self.renderer.executor:release()
  end
  if self.white then
    self.white:release()
  end
  self.renderer, self.white, targetBytes[self] = nil, nil, nil
end

return Effect
