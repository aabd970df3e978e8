-- The window shows the reference picture, whether or not the game is gamma-correct.
local kit = require("kit")

local cases = {}

---Takes a screenshot of what `paint` draws.
---@param paint function
---@return love.ImageData
local function screenshot(paint)
  local shot
  love.graphics.clear(1, 0, 1, 1)
  paint()
  love.graphics.captureScreenshot(function(pixels) shot = pixels end)
  love.graphics.present()
  return shot
end

function cases.the_window_shows_the_reference_picture()
  kit.equal(love.graphics.isGammaCorrect(), require("gamma"))
  assert(love.window.setMode(kit.WIDTH, kit.HEIGHT, { vsync = 0 }))
  -- With LÖVE 12, the back buffer takes its new size only after a frame.
  love.event.pump()
  love.graphics.present()
  local canvas = love.graphics.newCanvas(160, 144)
  local names = "handheld/lcd-grid runtime/wrap-modes runtime/history runtime/srgb-last lowerings/frag-coord"
  for name in names:gmatch("%S+") do
    local preset = kit.load(name)
    local shot = screenshot(function()
      for frame = 0, 3 do
        canvas:renderTo(function() love.graphics.draw(kit.frames[frame % 3]) end)
        assert(preset:draw(canvas))
      end
    end)
    local distance = kit.distance(shot, love.image.newImageData("pictures/" .. name .. ".png"))
    assert(distance <= 3, name .. " differs by " .. distance)
  end
end

return cases
