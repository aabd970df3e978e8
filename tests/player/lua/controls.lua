-- Parameters, the game's clock and sensors, history, stacks and the render scale.
local kit = require("kit")
local shaders = require("out")

local cases = {}

local CLOCK, CONTENT, VIEWPORT, PARAMETERS, ACCELEROMETER, REST, GYROSCOPE = 0, 1, 3, 4, 5, 6, 7

---Draws runtime/built-ins once more, and reads one of its columns.
---@param player shaderfx.Preset|shaderfx.Stack
---@param column integer
---@return string
local function shown(player, column)
  return kit.pixel(kit.play(player, 1), column * 40 + 20, 10):match("^(.*) 255$")
end

function cases.parameters_are_listed_in_order_with_the_presets_values()
  local lines = {}
  for index, p in ipairs(kit.load("runtime/built-ins"):getParameters()) do
    lines[index] = table.concat({ p.id, p.description, p.value, p.default, p.minimum, p.maximum, p.step }, " ")
  end
  kit.equal(table.concat(lines, "; "), "FIRST First 10 10 0 255 1; SECOND Second 45 45 0 100 5")
end

function cases.parameters_are_set_saved_and_reset()
  local preset = kit.load("runtime/built-ins")
  kit.equal(shown(preset, PARAMETERS), "10 45 0")
  preset:setParameter("FIRST", 77)
  preset:setParameter("SECOND", 200)
  kit.equal(shown(preset, PARAMETERS), "77 200 0")
  local saved = preset:getValues()
  preset:resetParameter("SECOND")
  kit.equal(shown(preset, PARAMETERS), "77 45 0")
  preset:resetParameters()
  kit.equal(preset:getParameter("FIRST"), 10)
  preset:setValues(saved)
  kit.equal(shown(preset, PARAMETERS), "77 200 0")
  preset:setValues({ FIRST = 1, SECOND = "damaged", GONE = 3 })
  kit.equal(shown(preset, PARAMETERS), "1 45 0")
end

function cases.presets_that_share_a_shader_keep_their_own_values()
  local first, second = kit.load("runtime/built-ins"), kit.load("runtime/built-ins")
  second:setParameter("FIRST", 99)
  for _ = 1, 2 do
    kit.equal(shown(first, PARAMETERS), "10 45 0")
    kit.equal(shown(second, PARAMETERS), "99 45 0")
  end
end

function cases.bad_arguments_are_named()
  local preset = kit.load("runtime/built-ins")
  kit.raises("runtime/built-ins has no parameter THIRD", preset.setParameter, preset, "THIRD", 1)
  kit.raises("finite number", preset.setParameter, preset, "FIRST", 0 / 0)
  kit.raises("frame rate", preset.setFrameRate, preset, 0)
  kit.raises("frame count", preset.setFrameCount, preset, -1)
  kit.raises("render scale", preset.setRenderScale, preset, "half")
  kit.raises("Canvas or Image", preset.draw, preset, nil)
  kit.raises("Canvas or Image", preset.draw, preset, love.image.newImageData(1, 1))
  kit.raises("finite numbers", preset.draw, preset, kit.frames[0], 0, 0, 1 / 0, 1)
  kit.raises("argument 2", shaders.stack, preset, nil)
  kit.raises("stack it twice", shaders.stack, preset, preset)
end

function cases.the_clock_follows_the_game()
  local preset = kit.load("runtime/built-ins")
  kit.equal(shown(preset, CLOCK), "0 150 83")
  kit.equal(shown(preset, CLOCK), "20 150 83")
  preset:setFrameCount(7)
  preset:setFrameDirection(-1)
  preset:setFrameRate(50)
  preset:setAspect(2)
  kit.equal(shown(preset, CLOCK), "140 50 100")
  kit.equal(shown(preset, CLOCK), "140 50 100")
  kit.equal(shown(preset, CONTENT), "50 180 180")
  preset:setFrameCount(2 ^ 24 + 3)
  kit.equal(shown(preset, CLOCK), "60 50 100")
  preset:setFrameCount(nil)
  kit.equal(shown(preset, CLOCK), "80 50 100")
end

function cases.sensors_reach_every_preset_of_a_stack()
  local stack = shaders.stack(kit.load("runtime/history"), kit.load("runtime/built-ins"))
  stack:setAccelerometer(1, 2, 3)
  stack:setAccelerometerRest(4, 5, 6)
  stack:setGyroscope(7, 8, 9)
  kit.equal(shown(stack, ACCELEROMETER), "1 2 3")
  kit.equal(shown(stack, REST), "4 5 6")
  kit.equal(shown(stack, GYROSCOPE), "7 8 9")
end

function cases.a_frame_drawn_twice_moves_neither_history_nor_feedback()
  for _, name in ipairs({ "runtime/history", "runtime/feedback" }) do
    local preset = kit.load(name)
    local doubled = kit.capture(function()
      for refresh = 0, 7 do
        local frame = math.floor(refresh / 2)
        preset:setFrameCount(frame)
        preset:draw(kit.frames[frame % 3])
      end
    end)
    kit.same(doubled, kit.play(kit.load(name), 4))
  end
end

function cases.history_and_feedback_can_be_reset()
  for _, name in ipairs({ "runtime/history", "runtime/feedback" }) do
    local preset = kit.load(name)
    local first = kit.play(preset, 1)
    assert(kit.distance(kit.play(preset, 4), first) > 50)
    preset:resetHistory()
    kit.same(kit.play(preset, 1), first)
  end
end

function cases.history_survives_a_resize_of_the_input()
  local preset = kit.load("runtime/history")
  local function white(size)
    local canvas = love.graphics.newCanvas(size, size)
    canvas:renderTo(function() love.graphics.clear(1, 1, 1, 1) end)
    return canvas
  end
  local small, large = white(4), white(9)
  local pixels = kit.capture(function()
    preset:draw(small)
    preset:draw(large)
  end)
  kit.equal(kit.pixel(pixels, 300, 280), "255 255 0 255")
end

function cases.each_preset_of_a_stack_feeds_the_next()
  local ghost, grid = kit.load("ghosting/history"), kit.load("handheld/lcd-grid")
  local between = love.graphics.newCanvas(160, 144)
  kit.play(ghost, 3, between)
  local expected = kit.capture(function() grid:draw(between) end)
  kit.same(kit.play(shaders.stack(kit.load("ghosting/history"), grid), 3), expected)
end

function cases.the_render_scale_shrinks_the_viewport_and_not_the_picture()
  local preset = kit.load("runtime/built-ins")
  kit.equal(shown(preset, VIEWPORT), "80 72 0")
  preset:setRenderScale(0.5)
  kit.equal(shown(preset, VIEWPORT), "40 36 0")
end

return cases
