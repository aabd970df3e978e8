-- Shows an effect, a block or a visualiser to a command that draws presets. The picture is the sprite, the texture of a
-- floor, or a visualiser's ground.
local recording = require("recording")

local graphics = love.graphics

local FRAMES_A_SECOND, SECONDS_OF_A_RUN = 60, 3
local TEN_PAST_TEN = 10 * 3600 + 10 * 60
local GROUND = { 0.09, 0.1, 0.13, 1 }
local WINDOW = { getWidth = graphics.getWidth, getHeight = graphics.getHeight }
-- In sizes of the sprite: the room for what leaves its padding, and the length of its way.
local ROOM, WAY = 0.6, 1.6
local BLOCK_SHARE = 0.9
local FLOOR_LENGTH, EYE_HEIGHT, ZOOM = 4, 0.8, 1.8

-- By the player's function that loads it.
local KINDS = {
  loadEffect = { method = "drawEffect", playsSound = false },
  loadVisualiser = { method = "drawSound", playsSound = true },
  loadBlock = { method = "drawBlock", playsSound = false },
}

---@class run.Showcase
---@field shown shaderfx.Effect|shaderfx.Visualiser|shaderfx.Block
---@field playsSound boolean
---@field private isTestCard boolean?
---@field private drawAsset fun(self: run.Showcase, texture: any, target: any, time: number): boolean, string?
---@field progress number? With none, it runs with the time.
---@field private frame integer
local Showcase = {}
Showcase.__index = Showcase

---Loads a preset, or else a showcase.
---@param name string
---@param options shaderfx.LoadOptions
---@param isTestCard boolean? The input is not the user's own image.
---@return shaderfx.Preset|run.Showcase? loaded
---@return string? problem
function Showcase.load(name, options, isTestCard)
  local shaders = require("out")
  local preset, problem = shaders.load(name, options)
  local call = not preset and problem:match("so call (load%a+)$")
  if not call then
    return preset, problem
  end
  local self = { isTestCard = isTestCard, frame = 0 }
  self.drawAsset, self.playsSound = Showcase[KINDS[call].method], KINDS[call].playsSound
  self.shown, problem = shaders[call](name, options)
  return self.shown and setmetatable(self, Showcase), problem
end

for _, name in ipairs({ "getParameters", "getParameter", "setParameter", "setValues", "release" }) do
  Showcase[name] = function(self, ...) return self.shown[name](self.shown, ...) end
end

---@param frame integer
function Showcase:setFrameCount(frame)
  self.frame = frame
end

---Its passes are not shown singly.
---@return shaderfx.Size[]
function Showcase.getPassSizes()
  return {}
end

---@param texture love.Texture
---@param corners number[][] Four of x, y, u and v.
---@return love.Mesh
local function newMesh(texture, corners)
  local mesh = graphics.newMesh(corners, "fan")
  mesh:setTexture(texture)
  return mesh
end

---@private
---@param texture love.Texture
---@param aspect number
---@param time number
---@param progress number
---@return boolean ok
---@return string? problem
function Showcase:drawFloor(texture, aspect, time, progress)
  local half = FLOOR_LENGTH / 2
  local corners = { { -half, 0, 0, 1 }, { half, 0, 1, 1 }, { half, 2 * half, 1, 0 }, { -half, 2 * half, 0, 0 } }
  local mesh = newMesh(texture, corners)
  -- The mesh's y leads away from an eye that looks down a little, and walks forward.
  local eye, sine, cosine = progress, 0.8, 0.6
  local up, ahead = -EYE_HEIGHT * cosine - eye * sine, EYE_HEIGHT * sine - eye * cosine
  local across, along = { ZOOM / aspect, 0, 0, 0 }, { 0, ZOOM * sine, 0, cosine }
  self.shown:setMatrix({ across, along, { 0, 0, 0, 0 }, { 0, ZOOM * up, 0, ahead } })
  local ok, problem = self.shown:drawMesh(mesh, time, progress)
  mesh:release()
  return ok, problem
end

---@private
---@param texture love.Texture
---@param target love.Canvas|table
---@param time number
---@param progress number
---@return boolean ok
---@return string? problem
function Showcase:drawSprite(texture, target, time, progress)
  local effect, width, height = self.shown, texture:getDimensions()
  local room = 2 * effect.padding + (effect.pipeline == "sprite" and 0 or 2 * ROOM * math.max(width, height))
  local way = effect.travels and WAY * width or 0
  local scale = math.min(target:getWidth() / (width + room + way), target:getHeight() / (height + room))
  graphics.translate(math.floor(target:getWidth() / 2), math.floor(target:getHeight() / 2))
  graphics.scale(scale >= 1 and math.floor(scale) or scale)
  local start, y = -math.floor((width + way) / 2), -math.floor(height / 2)
  effect:setTravel(start, y, start + way, y)
  return effect:draw(texture, start + way * progress, y, time, progress)
end

---@private
---@param texture love.Texture?
---@param target love.Canvas|table
---@param time number
---@return boolean ok
---@return string? problem
function Showcase:drawSound(texture, target, time)
  -- The test card would hide a visualiser.
  if texture and not self.isTestCard then
    graphics.draw(texture, 0, 0, 0, target:getWidth() / texture:getWidth(), target:getHeight() / texture:getHeight())
  end
  local data = recording.get()
  self.shown:follow(data, time % data:getDuration())
  self.shown:setClock(TEN_PAST_TEN + time)
  return self.shown:draw()
end

---@private
---@param time number
---@return number
function Showcase:getProgress(time)
  return self.progress or time / SECONDS_OF_A_RUN % 1
end

---@private
---@param texture love.Texture
---@param target love.Canvas|table
---@param time number
---@return boolean ok
---@return string? problem
function Showcase:drawEffect(texture, target, time)
  if self.shown.pipeline == "surface" then
    return self:drawFloor(texture, target:getWidth() / target:getHeight(), time, self:getProgress(time))
  end
  return self:drawSprite(texture, target, time, self:getProgress(time))
end

---The progress is the colour's alpha, as in a transition.
---@private
---@param texture love.Texture
---@param target love.Canvas|table
---@param time number
---@return boolean ok
function Showcase:drawBlock(texture, target, time)
  local progress = self:getProgress(time)
  local block, width, height = self.shown, texture:getDimensions()
  local scale = BLOCK_SHARE * math.min(target:getWidth() / width, target:getHeight() / height)
  scale = scale >= 1 and math.floor(scale) or scale
  graphics.setColor(block.readsTexelSize and 1 / width or 1, block.readsTexelSize and 1 / height or 1, 1, progress)
  width, height = scale * width, scale * height
  local x, y = math.floor((target:getWidth() - width) / 2), math.floor((target:getHeight() - height) / 2)
  return block:draw(texture, x, y, width, height)
end

---Fills the active target.
---@param texture love.Texture? Only a visualiser can do without.
---@return boolean ok
---@return string? problem
function Showcase:draw(texture)
  local target, time = graphics.getCanvas() or WINDOW, self.frame / FRAMES_A_SECOND
  graphics.push("all")
  graphics.origin()
  graphics.setColor(1, 1, 1)
  graphics.clear(GROUND)
  local ok, problem = self:drawAsset(texture, target, time)
  graphics.pop()
  return ok, problem
end

---Draws each moment in a transparent square of its own, left to right and then down, with the texture in the middle.
---@param texture love.Texture
---@param shown { side: integer, columns: integer, moments: { progress: number, strength: number? }[] }
function Showcase:drawMoments(texture, shown)
  local side, width, height = shown.side, texture:getDimensions()
  local corners = { { 0, 0, 0, 0 }, { width, 0, 1, 0 }, { width, height, 1, 1 }, { 0, height, 0, 1 } }
  local mesh = self.shown.pipeline == "surface" and newMesh(texture, corners)
  -- Each is drawn at the same place, as another would round differently.
  local square = graphics.newCanvas(side, side, { format = "rgba8", dpiscale = 1 })
  for index, moment in ipairs(shown.moments) do
    local time = moment.progress * SECONDS_OF_A_RUN
    graphics.push("all")
    graphics.setCanvas(square)
    graphics.clear(0, 0, 0, 0)
    graphics.translate((side - width) / 2, (side - height) / 2)
    if mesh then
      assert(self.shown:drawMesh(mesh, time, moment.progress, moment.strength))
    else
      assert(self.shown:draw(texture, 0, 0, time, moment.progress, moment.strength))
    end
    graphics.pop()
    graphics.push("all")
    graphics.setBlendMode("replace", "premultiplied")
    graphics.draw(square, (index - 1) % shown.columns * side, math.floor((index - 1) / shown.columns) * side)
    graphics.pop()
  end
  square:release()
end

return Showcase
