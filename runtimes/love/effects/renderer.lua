-- Draws an effect's sprites and meshes with the passes of an executor.
local import = ...
local Executor = import("executor") ---@type shaderfx.Executor
local Input = import("input") ---@type shaderfx.Input
local meshes = import("effects/meshes") ---@type shaderfx.meshes
local Pass = import("pass") ---@type shaderfx.Pass
local rules = import("rules") ---@type shaderfx.Rules
local state = import("state") ---@type shaderfx.state
local windowMode = import("window_mode") ---@type shaderfx.windowMode

local graphics = love.graphics
local ceil, max, min = math.ceil, math.max, math.min

local GAMMA_CORRECT = graphics.isGammaCorrect()
local WINDOW_IS_UPSIDE_DOWN = graphics.getRendererInfo():find("^OpenGL") ~= nil
local MAX_GRID_SIDE, VERTICES_PER_PARTICLE = 64, 6

---@class shaderfx.EffectRenderer: shaderfx.Geometry
---@field executor shaderfx.Executor
---@field hasTargets boolean
---@field private inputs table<string, number[]>
---@field private scenePass shaderfx.Pass
---@field private pipeline string
---@field private sprites shaderfx.Sprites Like `spriteIndex`, what the passes with targets are drawn for.
---@field private spriteIndex integer
---@field private artworkSize shaderfx.Size When the passes last read it.
---@field private preparedGeneration integer? That of the window mode when the game last called `prepare` on a surface.
---@field private mode love.BlendMode Like the next, the game's.
---@field private alphaMode love.BlendAlphaMode
local Renderer = {}
Renderer.__index = Renderer

---Raises an error if the device cannot draw the effect, and then holds nothing.
---@param setup shaderfx.ExecutorSetup
---@return shaderfx.EffectRenderer
function Renderer.new(setup)
  local executor = Executor.new(setup)
  local ok, problem = pcall(executor.resizeTargets, executor)
  if not ok then
    executor:release()
    error(problem, 0)
  end
  local self = setmetatable({ executor = executor, inputs = setup.context.inputs }, Renderer)
  self.pipeline, self.artworkSize = setup.artifact.effect.pipeline, { width = 0, height = 0 }
  self.scenePass, self.hasTargets = executor.passes[#executor.passes], #executor.passes > 1
  return self
end

---@private
---@param width number
---@param height number
---@param down 1|-1 The sign of a step down the target, as the GPU sees it.
function Renderer:setTarget(width, height, down)
  local inputs = self.inputs
  inputs.dimensions[1], inputs.dimensions[2], inputs.sfx_settings[2] = width, height, down
end

---`love.math.gammaToLinear` makes garbage at each call.
---@param channel number
---@return number
local function toLinear(channel)
  return channel <= 0.04045 and channel / 12.92 or ((channel + 0.055) / 1.055) ^ 2.4
end

---@private
---@param red number
---@param green number
---@param blue number
---@param alpha number
function Renderer:setTint(red, green, blue, alpha)
  if GAMMA_CORRECT then
    red, green, blue = toLinear(red), toLinear(green), toLinear(blue)
  end
  local tint, factor = self.inputs.sfx_tint, self.alphaMode == "premultiplied" and 1 or alpha
  tint[1], tint[2], tint[3], tint[4] = red * factor, green * factor, blue * factor, alpha
end

---Takes the game's target and colour for the last pass.
---@private
---@return boolean hasAlpha
function Renderer:enterScene()
  local facts, canvas = Input.factsOfTarget()
  self:setTarget(facts.unitWidth, facts.unitHeight, not canvas and WINDOW_IS_UPSIDE_DOWN and -1 or 1)
  self:setTint(graphics.getColor())
  return canvas ~= nil
end

---@private
---@param pass shaderfx.Pass
function Renderer:activate(pass)
  self.executor:refreshPass(pass)
  pass.version:activate()
end

---@private
---@param pass shaderfx.Pass
---@param sprites shaderfx.Sprites
---@param spriteIndex integer
---@return integer count It is 0 for a sprite that is drawn plain.
function Renderer:countVertices(pass, sprites, spriteIndex)
  local count, values = assert(pass.planned.draw.count), self.inputs.effect_values
  -- A sprite's own code is plain at strength 0, so that a batch need not be split there.
  if self.pipeline ~= "sprite" and sprites:strengthOf(spriteIndex) == 0 then
    return 0
  elseif count.kind == "sum" then
    return count.vertices + (count.parameter and count.multiplier * values[count.parameter + 1] or 0)
  end
  local width, height = sprites:sizeOf(spriteIndex)
  local columnCount = max(1, min(ceil(width / values[1]), MAX_GRID_SIDE))
  local rowCount = max(1, min(ceil(height / values[1]), MAX_GRID_SIDE))
  return VERTICES_PER_PARTICLE * columnCount * rowCount
end

---Draws the sprites from `first` to `last`, which have the same `vertexCount`, with the active blend mode.
---@private
---@param pass shaderfx.Pass
---@param sprites shaderfx.Sprites
---@param first integer
---@param last integer
---@param vertexCount integer
---@param hasAlpha boolean Whether the target has.
function Renderer:drawRun(pass, sprites, first, last, vertexCount, hasAlpha)
  self.inputs.sfx_settings[1] = vertexCount - 1
  self:activate(pass)
  local program, fields, topology = pass.version.program, sprites.fields, assert(pass.planned.draw.topology)
  if program:has("sfx_sprites") then
    program.shader:send("sfx_sprites", unpack(sprites.vectors, (first - 1) * fields + 1, last * fields))
  end
  meshes.draw(topology, vertexCount, last - first + 1)
  -- LÖVE's `add` leaves alpha as it is.
  if pass.planned.blend == "add" and hasAlpha then
    local red, green, blue, alpha = graphics.getColorMask()
    graphics.setColorMask(false, false, false, alpha)
    graphics.setBlendMode("alpha", "premultiplied")
    meshes.draw(topology, vertexCount, last - first + 1)
    graphics.setColorMask(red, green, blue, alpha)
  end
end

---The executor calls it for each pass with a target, once that is active.
---@param pass shaderfx.Pass
function Renderer:drawPass(pass)
  local sprites, index, target = self.sprites, self.spriteIndex, pass.output.surface
  self:setTarget(target.width, target.height, 1)
  self:drawRun(pass, sprites, index, index, self:countVertices(pass, sprites, index), true)
end

---Draws all that the last pass reads for one sprite, in the neutral state.
---@private
---@param sprites shaderfx.Sprites
---@param spriteIndex integer
function Renderer:drawTargets(sprites, spriteIndex)
  self.sprites, self.spriteIndex = sprites, spriteIndex
  self:setTint(1, 1, 1, 1)
  self.executor:draw(self)
  Pass.prepare(self.scenePass.version)
end

---@private
---@param sprites shaderfx.Sprites
---@param first integer
---@param last integer
function Renderer:drawScene(sprites, first, last)
  local pass, hasAlpha = self.scenePass, self:enterScene()
  local maxSpriteCount = math.floor(rules.sprite_vectors / sprites.fields)
  graphics.push("all")
  graphics.setMeshCullMode("none")
  while first <= last do
    local vertexCount, runEnd = self:countVertices(pass, sprites, first), first
    if vertexCount == 0 then
      graphics.setShader()
      graphics.setBlendMode(self.mode, self.alphaMode)
      sprites:drawPlain(first)
    else
      local maxRunEnd = min(last, first + min(maxSpriteCount, meshes.capacity(vertexCount)) - 1)
      while runEnd < maxRunEnd and self:countVertices(pass, sprites, runEnd + 1) == vertexCount do
        runEnd = runEnd + 1
      end
      pass:setBlendMode(self.mode)
      self:drawRun(pass, sprites, first, runEnd, vertexCount, hasAlpha)
    end
    first = runEnd + 1
  end
  graphics.pop()
end

---Makes `artwork` the input, and brings the passes up to date. It draws nothing.
---@private
---@param artwork shaderfx.Surface
function Renderer:setArtwork(artwork)
  local executor, size = self.executor, self.artworkSize
  executor.input.surface = artwork
  if size.width ~= artwork.width or size.height ~= artwork.height then
    size.width, size.height = artwork.width, artwork.height
    executor.context.revision = executor.context.revision + 1
  end
  executor:refresh()
end

---Draws what every sprite or mesh reads, in the neutral state.
---@private
---@param artwork shaderfx.Surface
---@param sprites shaderfx.Sprites? Whose atlas `artwork` is.
function Renderer:drawInputs(artwork, sprites)
  self.executor:updateGameTextures()
  if sprites then
    self.inputs.dimensions[3], self.inputs.dimensions[4] = sprites:paint(self.alphaMode)
    graphics.origin()
    graphics.setBlendMode("replace", "premultiplied")
  end
  self:setArtwork(artwork)
  -- The general version reads the most, and a mesh may need it before the next call.
  if not self.hasTargets then
    Pass.prepare(self.scenePass.general)
  end
end

---Draws the inputs, and takes the steps of compiling that are due.
---@private
---@param artwork shaderfx.Surface
---@param sprites shaderfx.Sprites?
---@return boolean ok
---@return string? problem
function Renderer:prepare(artwork, sprites)
  local ok, problem = state.protect(self.drawInputs, self, artwork, sprites)
  if ok and self.executor:isCompileDue() then
    return pcall(self.executor.compileAsDue, self.executor)
  end
  return ok, problem
end

---Does one step of compiling.
---@param artwork shaderfx.Surface
---@return boolean isWarm No step was left, or the step failed, which the next draw reports.
function Renderer:warm(artwork)
  local ok, hasWorked = state.protect(self.drawInputs, self, artwork)
  if ok then
    ok, hasWorked = pcall(self.executor.step, self.executor, false)
  end
  return not (ok and hasWorked)
end

---Does all the off-screen work of a batch, which has at most one sprite if the effect has targets.
---@param sprites shaderfx.Sprites
---@return boolean ok
---@return string? problem
function Renderer:prepareSprites(sprites)
  self.mode, self.alphaMode = graphics.getBlendMode()
  local ok, problem = self:prepare(sprites.atlas, sprites)
  if ok and self.hasTargets and sprites:strengthOf(1) > 0 then
    return state.protect(self.drawTargets, self, sprites, 1)
  end
  return ok, problem
end

---@private
function Renderer:countDraw()
  self.executor.context.draws = self.executor.context.draws + 1
end

---@param sprites shaderfx.Sprites
---@return boolean ok
---@return string? problem
function Renderer:drawSprites(sprites)
  local ok, problem = true, nil
  if not sprites.isPrepared then
    ok, problem = self:prepareSprites(sprites)
  end
  self.mode = graphics.getBlendMode()
  -- All sprites share the targets, so each is finished before the next.
  local step = self.hasTargets and 1 or sprites.count
  for first = 1, sprites.count, step do
    if ok and first > 1 and sprites:strengthOf(first) > 0 then
      ok, problem = state.protect(self.drawTargets, self, sprites, first)
    end
    if not ok then
      return false, problem
    end
    self:drawScene(sprites, first, first + step - 1)
  end
  self:countDraw()
  return true
end

---Does the off-screen work of all meshes until the next call.
---@param artwork shaderfx.Surface
---@return boolean ok
---@return string? problem
function Renderer:prepareMeshes(artwork)
  local ok, problem = self:prepare(artwork)
  self.preparedGeneration = ok and windowMode.getGeneration() or nil
  return ok, problem
end

function Renderer:discardPreparation()
  self.preparedGeneration = nil
end

---Prepares only the samplers of the mesh's own texture, in the neutral state.
---@private
---@param artwork shaderfx.Surface
function Renderer:prepareArtwork(artwork)
  self:setArtwork(artwork)
  for _, sampler in ipairs(self.scenePass.general.samplers) do
    if sampler.slot == self.executor.input then
      sampler:prepare()
    end
  end
end

---@param mesh love.Mesh
---@param artwork shaderfx.Surface
---@return boolean ok
---@return string? problem
function Renderer:drawMesh(mesh, artwork)
  self.mode, self.alphaMode = graphics.getBlendMode()
  local executor, isPrepared = self.executor, self.preparedGeneration == windowMode.getGeneration()
  local ok, problem = state.protect(isPrepared and self.prepareArtwork or self.drawInputs, self, artwork)
  -- A probe changes the target, which would lose a temporary depth buffer. So may a version's atlases.
  if ok and not (isPrepared or executor.probe) and executor:isCompileDue() then
    ok, problem = pcall(executor.compileAsDue, executor)
  end
  if ok then
    self:enterScene()
    self.inputs.sfx_settings[3] = self.alphaMode == "premultiplied" and 1 or 0
    graphics.push("all")
    self.scenePass:setBlendMode(self.mode)
    self:activate(self.scenePass)
    graphics.draw(mesh)
    graphics.pop()
    self:countDraw()
  end
  return ok, problem
end

return Renderer
