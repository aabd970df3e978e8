-- Follows the example game's main.lua. It clicks through the menu, and on a second run finds what it chose.

function love.run()
  local saved = require("settings").load()
  love.window.setMode(960, 540, { vsync = 0 })
  love.load()
  local function click(x, y)
    love.mousepressed(x, y, 1)
    love.mousereleased(x, y, 1)
    for _ = 1, 50 do
      love.update(0.01)
      love.draw()
    end
  end
  love.draw()
  if saved.filter then
    assert(saved.filter == "crt/slot-mask" and saved.values["crt/slot-mask"].BLEED < 0.2, saved.filter)
  else
    click(20, 42)
    click(12, 250)
    click(600, 270)
    assert(#require("world").marks == 1)
    love.quit()
  end
  print(saved.filter and "again" or "first")
  return function() return 0 end
end
