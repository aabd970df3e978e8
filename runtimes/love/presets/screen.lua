-- What presets and stacks have in common: they draw the game's texture onto its target, and follow its time.
local import = ...
local arguments = import("arguments") ---@type shaderfx.arguments
local blit = import("blit") ---@type shaderfx.blit
local Input = import("input") ---@type shaderfx.Input
local Layer = import("presets/layer") ---@type shaderfx.Layer
local Playback = import("playback") ---@type shaderfx.Playback
local Pointer = import("presets/pointer") ---@type shaderfx.Pointer
local rules = import("rules") ---@type shaderfx.Rules
local state = import("state") ---@type shaderfx.state

local expect, isFinite, isWhole = arguments.expect, arguments.isFinite, arguments.isWhole

-- In gamma-correct mode, textures and targets deal in linear light. Presets expect the values of a screen.
local GAMMA_CORRECT = love.graphics.isGammaCorrect()

---The game's target, where a picture covers all of it and it has 8 bits a channel.
---@class shaderfx.Target: shaderfx.Size
---@field canvas love.Canvas?
---@field isWindow boolean

---Where a picture goes.
---@class shaderfx.Placement
---@field x number Like the next three, in the target's units.
---@field y number
---@field width number
---@field height number
---@field density number
---@field rotation integer
---@field inputWidth integer
---@field inputHeight integer

---@class shaderfx.Screen
---@field protected playbacks shaderfx.Playback[]
---@field private rotation integer?
---@field private last shaderfx.Placement? Of the last draw.
---@field private layer shaderfx.Layer?
---@field private pointer shaderfx.Pointer?
local Screen = {}
Screen.__index = Screen

-- Filled in anew for each call, so that a frame makes no garbage.
---@type shaderfx.Request
local request = {}
---@type shaderfx.Target
local whole = {}
---@type shaderfx.Placement
local rehearsed = {}
local input = Input.new()

---@param placement shaderfx.Placement
---@param texture any
---@param x number?
---@param y number?
---@param width number?
---@param height number?
---@param rotation integer
---@return boolean hasArea
local function place(placement, texture, x, y, width, height, rotation)
  if not Input.accepts(texture) then
    error("shaderfx: draw takes a readable 2D Canvas or Image, not " .. tostring(texture), 3)
  end
  local setup, second = love.graphics.getCanvas()
  local facts, canvas = Input.factsOfTarget()
  local own = Input.factsOf(texture)
  x, y, width, height = x or 0, y or 0, width or facts.unitWidth, height or facts.unitHeight
  if not (isFinite(x) and isFinite(y) and isFinite(width) and isFinite(height)) then
    error("shaderfx: draw takes finite numbers for x, y, width and height", 3)
  end
  placement.x, placement.y, placement.width, placement.height = x, y, width, height
  placement.density, placement.rotation = facts.density, rotation
  placement.inputWidth, placement.inputHeight = own.width, own.height

  whole.canvas, whole.isWindow, whole.width, whole.height = canvas, not canvas, facts.width, facts.height
  -- Anywhere else in a target, a driver would round the coordinates differently.
  local covers = x == 0 and y == 0 and width == facts.unitWidth and height == facts.unitHeight and rotation == 0
  local isPlain = setup == canvas and not second and facts.format == "rgba8" and not GAMMA_CORRECT
  request.target = covers and isPlain and not rawequal(canvas, texture) and whole or nil
  request.chain, request.rotation, request.variant = "main", rotation, GAMMA_CORRECT and blit.ENCODE or nil
  request.width, request.height = Pointer.viewportOf(placement)
  return width > 0 and height > 0
end

---Calls `work` in a neutral state, with the game's texture as the request's input.
---@param work fun(self: shaderfx.Screen, argument: any): any
---@param self shaderfx.Screen
---@param texture love.Texture
---@param argument any
---@return boolean ok
---@return any result
local function perform(work, self, texture, argument)
  request.input = input:borrow(texture)
  local ok, result = state.protect(work, self, argument)
  input:giveBack()
  whole.canvas, request.input = nil, nil
  return ok, result
end

---@param self shaderfx.Screen
---@param purpose "draw"|"redraw"
---@return string? problem
local function drawAll(self, purpose)
  local setup, source, at = not request.target and love.graphics.getCanvas(), request.input, self.last
  request.purpose, request.isInputNew = purpose, false
  local filter, isOnTarget, problem = Playback.runAll(self.playbacks, request)
  if not isOnTarget and (filter or not rawequal(source.texture, whole.canvas)) then
    local variant = filter and blit.opaque(request.input, GAMMA_CORRECT) or blit.OPAQUE[0]
    love.graphics.setCanvas(setup or whole.canvas)
    blit.draw(variant, request.input, filter or input.ownFilter, at.x, at.y, at.width, at.height, at.rotation)
  end
  return problem
end

---@param self shaderfx.Screen
---@return boolean isWarm
local function warmAll(self)
  local setup = love.graphics.getCanvas()
  request.purpose, request.skipsBlit = "warm", false
  local filter, isWarm = Playback.runAll(self.playbacks, request)
  local variant = filter and blit.opaque(request.input, GAMMA_CORRECT) or blit.OPAQUE[0]
  if isWarm == false or request.skipsBlit or blit.isCompiled(variant) then
    return isWarm ~= false
  end
  love.graphics.setCanvas(setup)
  love.graphics.setScissor(0, 0, 0, 0)
  blit.draw(variant, request.input, "nearest", 0, 0, 1, 1)
  return false
end

---@param self shaderfx.Screen
---@param isPremultiplied boolean
---@return love.Canvas
local function renderLayer(self, isPremultiplied)
  self.layer = self.layer or Layer.new()
  request.purpose, request.target = "draw", nil
  return self.layer:render(self.playbacks, request, self.last, isPremultiplied)
end

---@param purpose "draw"|"redraw"
---@return fun(self: shaderfx.Screen, texture: love.Texture, ...: number?): boolean, string?
local function createDrawMethod(purpose)
  local colonMessage = purpose .. " is a method: call it with a colon"
  return function(self, texture, x, y, width, height)
    expect(type(self) == "table", colonMessage)
    self.last = self.last or {}
    if not place(self.last, texture, x, y, width, height, self.rotation or 0) then
      return true
    end
    local _, problem = perform(drawAll, self, texture, purpose)
    return problem == nil, problem
  end
end

---Draws `texture` onto a rectangle of the active target: by default, all of it. A preset that fails is left out.
Screen.draw = createDrawMethod("draw")

---Shows the picture of the last `draw` again, for a `texture` that has not changed since. No time passes.
Screen.redraw = createDrawMethod("redraw")

---Does one step of the compiling that `draw` would do with the same arguments and target, and draws nothing.
---@param texture love.Texture
---@param x number?
---@param y number?
---@param width number?
---@param height number?
---@return boolean isWarm No step was left.
function Screen:warm(texture, x, y, width, height)
  local hasArea = place(rehearsed, texture, x, y, width, height, self.rotation or 0)
  return not hasArea or select(2, perform(warmAll, self, texture)) ~= false
end

---The picture with its transparency, in a canvas that the next call draws again, or releases if the size differs.
---@param texture love.Texture
---@param width number? By default, the texture's.
---@param height number?
---@return love.Canvas layer Its colours are premultiplied if the active blend mode expects that.
function Screen:getLayer(texture, width, height)
  local own = Input.accepts(texture) and Input.factsOf(texture) or {}
  self.last = self.last or {}
  local hasArea = place(self.last, texture, 0, 0, width or own.unitWidth, height or own.unitHeight, 0)
  expect(hasArea, "a layer's width and height must be positive")
  local _, alphaMode = love.graphics.getBlendMode()
  local ok, result = perform(renderLayer, self, texture, alphaMode == "premultiplied")
  return ok and result or error("shaderfx: " .. tostring(result), 2)
end

---Draws `texture` with its transparency, under the game's transform, colour, blend mode, scissor and shader.
---@param texture love.Texture
---@param x number?
---@param y number?
---@param width number? By default, the texture's.
---@param height number?
function Screen:drawLayer(texture, x, y, width, height)
  expect(isFinite(x or 0) and isFinite(y or 0), "drawLayer takes finite numbers for x and y")
  if not (isFinite(width) and isFinite(height) and (width <= 0 or height <= 0)) then
    love.graphics.draw(self:getLayer(texture, width, height), x or 0, y or 0)
    self.last.x, self.last.y = x or 0, y or 0
  end
end

---The pixel of the input that the last draw showed at a point of its target.
---@param x number
---@param y number
---@return integer? column From 0. Absent outside the picture.
---@return integer? row
function Screen:toSource(x, y)
  expect(isFinite(x) and isFinite(y), "toSource takes finite numbers for x and y")
  if not (self.last and self.last.x) then
    return nil
  end
  self.pointer = self.pointer or Pointer.new(self.playbacks)
  return self.pointer:toSource(self.last, x, y)
end

---@private
---@param key string Of each preset's context.
---@param value number?
function Screen:changeAll(key, value)
  for _, playback in ipairs(self.playbacks) do
    playback:change(playback.context, key, value)
  end
end

---From now on, effects move only when `count` changes. With nil, every draw is a new frame again.
---@param count integer?
function Screen:setFrameCount(count)
  expect(count == nil or isFinite(count) and count >= 0, "the frame count must be nil, or a number from 0")
  for _, playback in ipairs(self.playbacks) do
    playback.gameFrame = count and math.floor(count) or false
  end
end

---For a game that draws each of its frames several times. Only a first sub-frame starts a new frame.
---@param current integer From 1.
---@param total integer
function Screen:setSubFrame(current, total)
  local isValid = isWhole(total, 1, rules.largest_count) and isWhole(current, 1, total)
  expect(isValid, "setSubFrame takes a whole number from 1 to the total, and the total")
  self:changeAll("subFrame", current)
  self:changeAll("subFrames", total)
end

---@param quarterTurns integer Anticlockwise. The picture is turned within the rectangle that it fills.
function Screen:setRotation(quarterTurns)
  expect(isWhole(quarterTurns, -math.huge, math.huge), "the rotation must be a whole number of quarter turns")
  self.rotation = quarterTurns % 4
end

---@param direction 1|-1 It is -1 while the game rewinds.
function Screen:setFrameDirection(direction)
  expect(direction == 1 or direction == -1, "the frame direction must be 1 or -1")
  self:changeAll("direction", direction)
end

---@param rate number The game's frames a second.
function Screen:setFrameRate(rate)
  expect(isFinite(rate) and rate > 0, "the frame rate must be a positive number")
  self:changeAll("rate", rate)
end

---@param aspect number? Width over height, as the game is meant to be seen. With nil, that of the texture.
function Screen:setAspect(aspect)
  expect(aspect == nil or isFinite(aspect) and aspect > 0, "the aspect must be nil or a positive number")
  self:changeAll("aspect", aspect)
end

---@param sensor string
---@return fun(self: shaderfx.Screen, x: number, y: number, z: number)
local function sensorSetter(sensor)
  return function(self, x, y, z)
    expect(isFinite(x) and isFinite(y) and isFinite(z), "a sensor reading is three numbers")
    for _, playback in ipairs(self.playbacks) do
      local reading = playback.context.sensors[sensor]
      playback:change(reading, 1, x)
      playback:change(reading, 2, y)
      playback:change(reading, 3, z)
    end
  end
end

Screen.setAccelerometer = sensorSetter("Accelerometer")
Screen.setAccelerometerRest = sensorSetter("AccelerometerRest")
Screen.setGyroscope = sensorSetter("Gyroscope")

---@param scale number The share of the rectangle's pixels, along each axis, that a preset takes for its viewport.
function Screen:setRenderScale(scale)
  expect(isFinite(scale) and scale > 0, "the render scale must be a positive number")
  for _, playback in ipairs(self.playbacks) do
    playback:change(playback, "renderScale", scale)
  end
end

---Clears history and feedback, as after a cut to another scene.
function Screen:resetHistory()
  for _, playback in ipairs(self.playbacks) do
    playback:forget()
  end
end

---Frees the canvases, and the shaders and textures that no other preset uses. It then draws the plain frame.
function Screen:release()
  for _, playback in ipairs(self.playbacks) do
    playback:release()
  end
  if self.layer then
    self.layer:release()
  end
  if self.pointer then
    self.pointer:release()
  end
  self.layer, self.pointer = nil, nil
end

return Screen
