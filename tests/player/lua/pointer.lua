-- `toSource` gives the input pixel that is shown at a point.
local kit = require("kit")
local own = require("own")
local shaders = require("out")

local graphics = love.graphics
local cases = {}

---@param screen shaderfx.Screen
---@param ... number The rectangle.
local function show(screen, ...)
  graphics.setCanvas(graphics.newCanvas(640, 576))
  assert(screen:draw(kit.frames[0], ...))
  graphics.setCanvas()
end

---@param screen shaderfx.Screen
---@param x number
---@param y number
---@param column integer
---@param row integer
local function expect(screen, x, y, column, row)
  local foundColumn, foundRow = screen:toSource(x, y)
  local isNear = foundColumn and math.abs(foundColumn - column) <= 1 and math.abs(foundRow - row) <= 1
  assert(isNear, ("%d, %d shows %s, %s"):format(x, y, tostring(foundColumn), tostring(foundRow)))
end

function cases.a_frame_a_flip_and_a_negative_are_seen_through()
  local inset = assert(own.load("inset"))
  kit.equal(inset:toSource(1, 1), nil)
  show(inset)
  expect(inset, 161, 145, 0, 143)
  expect(inset, 479, 431, 159, 0)
  expect(inset, 320, 289, 80, 71)
  kit.equal(inset:toSource(150, 288), nil)
  kit.equal(inset:toSource(-1, 288), nil)
  inset:setParameter("SHIFT", 0.25)
  show(inset)
  expect(inset, 320, 289, 40, 71)
end

function cases.a_curved_screen_shows_the_pixel_that_is_lit()
  local crt = kit.load("crt/slot-mask")
  for _, point in ipairs({ { 6, 6 }, { 80, 72 }, { 153, 137 } }) do
    local dot = graphics.newCanvas(160, 144)
    dot:renderTo(function() graphics.rectangle("fill", point[1], point[2], 1, 1) end)
    crt:resetHistory()
    local shot = kit.capture(function() crt:draw(dot) end, graphics.newCanvas(480, 432))
    local brightest, at = 0, nil
    shot:mapPixel(function(x, y, r, g, b, a)
      if r + g + b > brightest then
        brightest, at = r + g + b, { x, y }
      end
      return r, g, b, a
    end)
    expect(crt, at[1] + 0.5, at[2] + 0.5, point[1], point[2])
  end
  kit.equal(crt:toSource(1, 1), nil)
end

function cases.a_stack_a_rectangle_and_a_rotation_count()
  local stack = shaders.stack(kit.load("ghosting/history"), kit.load("handheld/lcd-grid"))
  show(stack, 100, 50, 320, 288)
  expect(stack, 121, 91, 10, 20)
  kit.equal(stack:toSource(99, 91), nil)
  for _, turned in ipairs({ stack, shaders.stack() }) do
    turned:setRotation(1)
    show(turned, 0, 0, 288, 320)
    expect(turned, 41, 299, 10, 20)
  end
end

function cases.asking_draws_nothing_more_and_leaves_history_alone()
  local asked, other = kit.load("runtime/feedback"), kit.load("runtime/feedback")
  kit.play(asked, 3)
  kit.play(other, 3)
  asked:toSource(9, 9)
  kit.equal(kit.countCalls(graphics, "draw", function() asked:toSource(50, 50) end), 0)
  kit.same(kit.play(asked, 1), kit.play(other, 1))
end

function cases.an_animated_parameter_is_not_surveyed_in_every_frame()
  local inset = assert(own.load("inset"))
  local surveys = 0
  graphics.setCanvas(graphics.newCanvas(64, 64))
  for frame = 1, 80 do
    inset:setParameter("SHIFT", math.min(frame, 40) / 160)
    inset:draw(kit.frames[0])
    surveys = surveys + math.min(1, kit.countCalls(graphics, "draw", function() inset:toSource(32, 32) end))
  end
  kit.equal(surveys, 4)
  assert(math.abs(inset:toSource(32.5, 32.5) - 42) <= 1)
end

function cases.a_first_call_in_the_dark_does_not_last()
  local fade = assert(own.load("fade"))
  fade:setSubFrame(2, 2)
  show(fade)
  kit.equal(fade:toSource(320, 288), nil)
  fade:setInput("LIGHT", 1)
  for _ = 1, 30 do
    show(fade)
  end
  expect(fade, 322, 290, 80, 72)
end

return cases
