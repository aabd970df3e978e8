-- Times the player and the plain loop in alternate rounds, and prints the fastest round of each.
local plain = require("plain")
local shaders = require("out")
local sound = require("sound")
local sprites = require("sprites")

local WIDTH, HEIGHT, ROUNDS = 640, 576, 25
local FRAMES_OF_A_PRESET, FRAMES_OF_SPRITES = 1000, 20

---@param frame function
---@param count integer
---@return number microseconds Of CPU time per frame.
local function time(frame, count)
  local start = os.clock()
  for _ = 1, count do
    frame()
    love.graphics.flushBatch()
  end
  return (os.clock() - start) / count * 1e6
end

---@param names string[]
function love.load(names)
  local input = love.graphics.newCanvas(160, 144)
  love.graphics.setCanvas(love.graphics.newCanvas(WIDTH, HEIGHT))
  print("Microseconds of CPU per frame     player   plain   ratio")
  for _, name in ipairs(names) do
    local effect, visualiser = shaders.loadEffect(name), shaders.loadVisualiser(name)
    local count, draw, drawPlainly = FRAMES_OF_SPRITES
    if effect then
      draw, drawPlainly = sprites(effect)
    elseif visualiser then
      draw = sound(visualiser)
    else
      local preset = assert(shaders.load(name))
      local loop = plain(name, preset.dialect)
      count = FRAMES_OF_A_PRESET
      draw = function() assert(preset:draw(input, 0, 0, WIDTH, HEIGHT)) end
      drawPlainly = function() loop(input, WIDTH, HEIGHT) end
    end
    local ours, theirs = math.huge, math.huge
    for _ = 1, ROUNDS do
      ours = math.min(ours, time(draw, count))
      theirs = drawPlainly and math.min(theirs, time(drawPlainly, count))
    end
    print(("%-32s %7.1f"):format(name, ours) .. (theirs and (" %7.1f %7.2f"):format(theirs, ours / theirs) or ""))
  end
  love.graphics.setCanvas()
  love.event.quit()
end
