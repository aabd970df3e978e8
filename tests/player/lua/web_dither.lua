-- Draws the dither on a floor in perspective, and prints the picture as a PNG. The corners lie on whole pixels, since
-- drivers snap a vertex to different fractions of a pixel.
local graphics = love.graphics
local effect = assert(require("out").loadEffect("effects/dither"))

-- The far edge has twice the w of the near one, so it spans half of the window.
local mesh = graphics.newMesh({ { -1, 0, 0, 1 }, { 1, 0, 1, 1 }, { 1, 1, 1, 0 }, { -1, 1, 0, 0 } }, "fan")
mesh:setTexture(graphics.newImage("frames/0.png"))
effect:setMatrix({ { 1, 0, 0, 0 }, { 0, 3, 0, 1 }, { 0, 0, 0, 0 }, { 0, -1, 0, 1 } })

function love.draw()
  assert(effect:drawMesh(mesh, 0, 0.5))
  graphics.captureScreenshot(function(pixels)
    print("@result " .. love.data.encode("string", "base64", pixels:encode("png"):getString()) .. " @")
    love.event.quit()
  end)
end
