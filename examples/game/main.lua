-- A small game with a menu of filters, sliders, saved settings, a sprite as a layer, effects on sprites, and a mouse
-- that hits its mark.
local menu = require("menu")
local settings = require("settings")
local shaders = require("shaderfx-out")
local world = require("world")

local graphics = love.graphics

local filters = { "none", unpack(shaders.list()) }
local chosen = settings.load()
local canvas, sprite, spriteFilter, isWarm
---@type shaderfx.Preset?
local preset
---The preset, or an empty stack, which draws the plain frame.
---@type shaderfx.Screen
local screen = shaders.stack()
---@type shaderfx.Parameter?
local dragged

---@param name string
local function choose(name)
  screen:release()
  preset = shaders.load(name)
  chosen.filter, screen, isWarm = name, preset or shaders.stack(), false
  if preset then
    preset:setValues(chosen.values[name] or {})
  end
end

function love.load()
  canvas, sprite = graphics.newCanvas(world.WIDTH, world.HEIGHT, { dpiscale = 1 }), world.newSprite()
  canvas:setFilter("nearest")
  sprite:setFilter("nearest")
  world.dress(sprite, assert(shaders.loadEffect("effects/outline")), assert(shaders.loadEffect("effects/dissolve")))
  spriteFilter = assert(shaders.load("handheld/lcd-grid"))
  choose(chosen.filter or "looks/slow-lcd")
end

---@param seconds number
function love.update(seconds)
  world.seconds = world.seconds + seconds
  screen:setFrameCount(world.seconds * 60)
end

function love.draw()
  canvas:renderTo(world.draw)
  local width, height = graphics.getWidth() - menu.WIDTH, graphics.getHeight()
  -- While a new filter compiles, the menu stays alive.
  isWarm = isWarm or screen:warm(canvas, menu.WIDTH, 0, width, height)
  if isWarm then
    screen:draw(canvas, menu.WIDTH, 0, width, height)
  end
  graphics.push()
  graphics.translate(menu.WIDTH + 70, 70)
  graphics.rotate(0.3 * math.sin(2 * world.seconds))
  spriteFilter:drawLayer(sprite, -48, -48, 96, 96)
  graphics.pop()
  menu.draw(filters, chosen.filter, preset)
end

---@param x number
function love.mousemoved(x)
  if dragged and preset then
    preset:setParameter(dragged.id, menu.valueAt(dragged, x))
    chosen.values[chosen.filter] = preset:getValues()
  end
end

---@param x number
---@param y number
function love.mousepressed(x, y)
  if x >= menu.WIDTH then
    local column, row = screen:toSource(x, y)
    world.marks[#world.marks + 1] = column and { x = column, y = row, at = world.seconds }
  elseif menu.filterAt(filters, y) then
    choose(menu.filterAt(filters, y))
  else
    dragged = menu.sliderAt(preset, y)
    love.mousemoved(x)
  end
end

function love.mousereleased()
  dragged = nil
end

function love.quit()
  settings.save(chosen)
end
