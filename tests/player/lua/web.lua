-- Plays each entry of presets.lua for four frames, and prints the last as a PNG.
-- It follows the manual's recipe.
local Showcase = require("showcase")
local graphics = love.graphics

local presets = require("presets")
local frame = 0
local preset
local canvas = graphics.newCanvas(160, 144, { format = "rgba16f" })

---@param text string
local function report(text)
  print("@result " .. text:gsub("\n", " ") .. " @")
  table.remove(presets, 1)
  preset, frame = nil, 0
end

function love.draw()
  if not presets[1] then
    return
  end
  local problem
  if not preset then
    preset, problem = Showcase.load(presets[1])
  end
  if not preset then
    return report("refused: " .. problem)
  end
  if preset.shown then
    preset.progress = 0.5
    preset:setFrameCount(70 + frame)
    assert(preset:draw(graphics.newImage("frames/0.png")))
  else
    canvas:renderTo(function() graphics.draw(graphics.newImage("frames/" .. frame % 3 .. ".png")) end)
    preset:draw(canvas)
  end
  frame = frame + 1
  if frame == 4 then
    graphics.captureScreenshot(function(pixels)
      report(love.data.encode("string", "base64", pixels:encode("png"):getString()))
    end)
  end
end

---@param message any
function love.errorhandler(message)
  report("crashed: " .. tostring(message))
end
