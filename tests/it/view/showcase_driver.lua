-- Follows the viewer's main.lua. It ends the viewer once a showcase has drawn for a while, and fails after a minute.
do
  local Showcase = require("showcase")
  local draw, update, drawn, start = Showcase.draw, love.update, 0, love.timer.getTime()

  function Showcase.draw(...)
    drawn = drawn + 1
    return assert(draw(...))
  end

  function love.update(elapsed)
    update(elapsed)
    assert(love.timer.getTime() - start < 60, "nothing was drawn")
    if drawn > 20 then
      love.event.quit()
    end
  end
end
