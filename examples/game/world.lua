-- The game itself: a ball, a row of colours, and a mark wherever the player clicks, from which a heart blows away.
local graphics = love.graphics

local world = { WIDTH = 160, HEIGHT = 120, seconds = 0 }
---@type { x: integer, y: integer, at: number }[]
world.marks = {}

local SECONDS_TO_DISSOLVE = 1.5
local heart, outline, dissolve

---@param sprite love.Canvas
---@param outlineEffect shaderfx.Effect
---@param dissolveEffect shaderfx.Effect
function world.dress(sprite, outlineEffect, dissolveEffect)
  heart, outline, dissolve = sprite, outlineEffect, dissolveEffect
  outline:setParameter("width", 1)
  dissolve:setParameter("cell", 1)
end

function world.draw()
  graphics.clear(0.15, 0.2, 0.35)
  for bar = 0, 7 do
    graphics.setColor(bar % 2, math.floor(bar / 2) % 2, math.floor(bar / 4))
    graphics.rectangle("fill", bar * 20, 100, 20, 20)
  end
  graphics.setColor(1, 0.8, 0.2)
  graphics.circle("fill", 80 + 50 * math.sin(world.seconds), 90 - 50 * math.abs(math.cos(2 * world.seconds)), 10)
  graphics.setColor(1, 1, 1)
  outline:draw(heart, world.WIDTH - 22, 6)
  for _, mark in ipairs(world.marks) do
    graphics.rectangle("fill", mark.x - 1, mark.y - 1, 3, 3)
  end
  dissolve:begin(heart)
  for seed, mark in ipairs(world.marks) do
    local progress = (world.seconds - mark.at) / SECONDS_TO_DISSOLVE
    if progress < 1 then
      dissolve:add(mark.x - 8, mark.y - 8, world.seconds, progress, nil, seed % 1000)
    end
  end
  dissolve:finish()
end

---@return love.Canvas heart With a transparent ground.
function world.newSprite()
  local sprite = graphics.newCanvas(16, 16, { dpiscale = 1 })
  sprite:renderTo(function()
    graphics.setColor(1, 0.3, 0.4)
    graphics.circle("fill", 5, 6, 3.5)
    graphics.circle("fill", 11, 6, 3.5)
    graphics.polygon("fill", 1.5, 7, 14.5, 7, 8, 14)
    graphics.setColor(1, 1, 1)
  end)
  return sprite
end

return world
