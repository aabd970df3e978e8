-- The picture: the input through the slots' presets, with the plain input left of the split.
local speaker = require("speaker")
local timing = require("timing")
local ui = require("ui")

local FRAMES_A_SECOND = 60
-- Waiting for the GPU slows the window, so only some frames are timed.
local SECONDS_BETWEEN_TIMINGS = 0.5

---@class viewer.stage
---@field milliseconds number? What a frame of the presets took, when it was last timed.
local stage = { isSplit = false, isPaused = false, isWhole = true }

---@type love.Image[]
local frames = {}
local seconds, split, timedAt = 0, 0.5, 0
---@type love.Canvas?
local canvas

---@param names string[]
function stage.load(names)
  for index, name in ipairs(names) do
    frames[index] = (love.graphics.newTexture or love.graphics.newImage)(name)
    frames[index]:setFilter("linear", "nearest")
  end
end

---@param elapsed number
function stage.update(elapsed)
  -- A slow preset still sees every frame, as its history expects. A sound cannot wait.
  seconds = seconds + (stage.isPaused and 0 or speaker.isWanted and elapsed or math.min(elapsed, 1 / FRAMES_A_SECOND))
end

---Where the picture goes. Scanlines and masks are even only at a whole number of the screen's pixels.
---@param box viewer.Box
---@param input love.Image
---@return viewer.Box
local function place(box, input)
  local width, height = input:getDimensions()
  local scale, density = math.min(box.width / width, box.height / height), love.graphics.getDPIScale()
  scale = stage.isWhole and scale * density >= 1 and math.floor(scale * density) / density or scale
  width, height = math.floor(width * scale), math.floor(height * scale)
  local x, y = math.floor(box.x + (box.width - width) / 2), math.floor(box.y + (box.height - height) / 2)
  return ui.box(x, y, width, height)
end

---@param input love.Image
---@param box viewer.Box
local function drawPlain(input, box)
  ui.fill(box, { 0, 0, 0 })
  love.graphics.setColor(1, 1, 1)
  love.graphics.draw(input, box.x, box.y, 0, box.width / input:getWidth(), box.height / input:getHeight())
end

---@param stack shaderfx.Stack|run.Showcase
---@param input love.Image?
---@param box viewer.Box
local function drawThrough(stack, input, box)
  local density = love.graphics.getDPIScale()
  local width, height = math.max(1, box.width), math.max(1, box.height)
  local hasSize = canvas and canvas:getWidth() == width and canvas:getHeight() == height
  if not (hasSize and canvas:getDPIScale() == density) then
    canvas = love.graphics.newCanvas(width, height)
  end
  local function paint()
    canvas:renderTo(function() stack:draw(input) end)
  end
  -- The time is that of a settled frame. While a slider is held, nothing has settled.
  local isDue = love.timer.getTime() - timedAt > SECONDS_BETWEEN_TIMINGS and not love.mouse.isDown(1)
  if isDue and stack.warm then
    canvas:renderTo(function() isDue = stack:warm(input) end)
  end
  if isDue then
    stage.milliseconds, timedAt = timing.measure(canvas, paint), love.timer.getTime()
  else
    paint()
  end
  love.graphics.setColor(1, 1, 1)
  love.graphics.draw(canvas, box.x, box.y)
end

---@param box viewer.Box
---@param slots viewer.Slot[]
---@param active viewer.Slot
function stage.draw(box, slots, active)
  local count, presets = math.floor(seconds * FRAMES_A_SECOND + 0.5), {}
  local input = frames[count % #frames + 1]
  local picture = place(box, input)
  -- An effect or a visualiser is no filter, so it is shown alone, and only while its slot is the active one.
  local showcase = active.preset and active.preset.shown and active.preset
  for _, slot in ipairs(slots) do
    if slot.preset and not slot.preset.shown then
      table.insert(presets, slot.preset)
      slot.preset:keepPasses(slot.shownPass ~= nil)
    end
  end
  if not (showcase or presets[1]) then
    stage.milliseconds = nil
    speaker.follow(false, seconds)
    return drawPlain(input, picture)
  end
  local stack = showcase or require("out").stack(unpack(presets))
  stack:setFrameCount(count)
  speaker.follow(showcase and showcase.playsSound and not stage.isPaused, seconds)
  drawThrough(stack, input, picture)
  if active.shownPass and active.preset:getPassSizes()[active.shownPass + 1].width > 0 then
    active.preset:drawPass(active.shownPass, picture.x, picture.y, picture.width, picture.height)
  end
  if stage.isSplit then
    local before = math.floor(picture.width * split)
    love.graphics.setScissor(picture.x, picture.y, before, picture.height)
    drawPlain(input, picture)
    love.graphics.setScissor()
    ui.fill(ui.box(picture.x + before - 1, picture.y, 2, picture.height), ui.TEXT)
    ui.fill(ui.box(picture.x + before - 5, picture.y + picture.height / 2 - 14, 10, 28), ui.TEXT, 5)
    ui.listen({ box = box, onDrag = function(x) split = math.max(0, math.min((x - picture.x) / picture.width, 1)) end })
  end
end

return stage
