-- Constants in place of values make a frame cheaper, and neither change the picture nor stall the game.
local kit = require("kit")
local shaders = require("out")

local graphics = love.graphics
local cases = {}

-- Well past the draws after which a value counts as settled.
local SETTLED = 150

---@param preset shaderfx.Preset
---@param count integer
local function run(preset, count)
  for _ = 1, count do
    assert(preset:draw(kit.frames[0]))
  end
end

---@param preset shaderfx.Preset|shaderfx.Stack
---@return integer steps
local function warm(preset)
  local steps = 0
  while not preset:warm(kit.frames[0]) do
    steps = steps + 1
  end
  return steps
end

---@param work function
---@return integer shaders That were compiled.
local function compiles(work)
  return kit.countCalls(graphics, "newShader", work)
end

---@param preset shaderfx.Preset
---@return integer draws Of one frame.
local function draws(preset)
  return kit.countCalls(graphics, "draw", function() run(preset, 1) end)
end

---The pictures of a preset before and after its parameters and its size change, settled and not.
---@param name string
---@param specialise shaderfx.Specialise
---@return love.ImageData[]
local function pictures(name, specialise)
  local preset, shots = kit.load(name, { specialise = specialise }), {}
  local function shootTwice(canvas)
    table.insert(shots, kit.play(preset, 2, canvas))
    kit.capture(function() warm(preset) end, canvas)
    table.insert(shots, kit.play(preset, 2, canvas))
  end
  shootTwice(graphics.newCanvas(320, 288))
  for _, parameter in ipairs(preset:getParameters()) do
    preset:setParameter(parameter.id, parameter.value == parameter.minimum and parameter.maximum or parameter.minimum)
  end
  shootTwice(graphics.newCanvas(320, 288))
  shootTwice(graphics.newCanvas(160, 144))
  preset:release()
  return shots
end

function cases.the_corpus_draws_the_same_across_a_change_of_parameters_and_a_resize()
  for _, name in ipairs(shaders.list()) do
    local general = pictures(name, "never")
    for index, shot in ipairs(pictures(name, "auto")) do
      local decibels = kit.decibels(shot, general[index])
      assert(decibels >= 50, ("picture %d of %s is at %.1f dB"):format(index, name, decibels))
    end
  end
end

function cases.a_dragged_parameter_compiles_little_and_settles_again()
  local preset = kit.load("crt/slot-mask")
  graphics.setCanvas(graphics.newCanvas(16, 16))
  kit.withClock(0, function()
    run(preset, 1)
    local withHalo = draws(preset)
    local whileDragged = 0
    for frame = 1, SETTLED do
      preset:setParameter("HALO", 1 - frame / SETTLED)
      local count = compiles(function() run(preset, 1) end)
      assert(count <= (frame < 10 and 0 or 1), "it compiled in frame " .. frame)
      whileDragged = whileDragged + count
    end
    kit.equal(whileDragged, 1)
    kit.equal(draws(preset), withHalo)
    kit.equal(compiles(function() run(preset, SETTLED) end), 1)
    -- The halo's two blurs are no longer read.
    kit.equal(draws(preset), withHalo - 2)
    preset:setParameter("HALO", 0.5)
    kit.equal(draws(preset), withHalo)
  end)
  preset:release()
end

function cases.a_pass_that_compiles_slowly_waits_for_warm()
  local preset = kit.load("handheld/lcd-grid")
  graphics.setCanvas(graphics.newCanvas(16, 16))
  kit.withClock(1, function()
    run(preset, 1)
    preset:setParameter("GAP", 0.31)
    kit.equal(compiles(function() run(preset, SETTLED) end), 0)
    kit.equal(compiles(function() warm(preset) end), 1)
  end)
  preset:release()
end

function cases.a_value_that_keeps_changing_after_pauses_is_left_a_uniform()
  local preset = kit.load("handheld/lcd-grid")
  graphics.setCanvas(graphics.newCanvas(16, 16))
  local function change(times)
    for _ = 1, times do
      preset:setParameter("GAP", preset:getParameter("GAP") + 0.01)
      run(preset, 100)
    end
  end
  kit.withClock(0, function()
    change(5)
    kit.equal(compiles(function() change(10) end), 0)
  end)
  preset:release()
end

function cases.warm_does_the_compiling_in_steps_and_draws_nothing()
  local stack = shaders.stack(kit.load("ghosting/history"), kit.load("crt/slot-mask"))
  local untouched = kit.capture(function()
    graphics.clear(0, 1, 0, 1)
    local isWarm
    while not isWarm do
      assert(compiles(function() isWarm = stack:warm(kit.frames[0]) end) <= 3)
    end
  end)
  kit.equal(kit.pixel(untouched, 100, 100), "0 255 0 255")
  kit.play(stack, 1)
  kit.equal(compiles(function() kit.play(stack, 2) end), 0)
  stack:release()
end

function cases.warming_before_each_draw_leaves_history_alone()
  for _, name in ipairs({ "runtime/history", "runtime/feedback" }) do
    local preset = kit.load(name)
    kit.same(kit.play(kit.load(name), 5), kit.capture(function()
      for frame = 0, 4 do
        repeat until preset:warm(kit.frames[frame % 3])
        preset:draw(kit.frames[frame % 3])
      end
    end))
  end
end

function cases.the_last_pass_is_drawn_straight_onto_a_whole_8_bit_target()
  local preset = kit.load("handheld/lcd-grid")
  graphics.setCanvas(graphics.newCanvas(16, 16, { format = "rgba8" }))
  run(preset, 1)
  kit.equal(draws(preset), 1)
  kit.equal(kit.countCalls(graphics, "draw", function() preset:draw(kit.frames[0], 1, 0, 16, 16) end), 2)
  preset:release()
end

function cases.a_value_beyond_a_float_is_never_written_into_a_shader()
  local preset, general = kit.load("handheld/lcd-grid"), kit.load("handheld/lcd-grid", { specialise = "never" })
  preset:setParameter("BRIGHTNESS", 1e300)
  general:setParameter("BRIGHTNESS", 1e300)
  kit.same(kit.play(preset, 1), kit.play(general, 1))
end

function cases.an_oversized_last_pass_is_drawn_in_full_only_where_its_size_matters()
  local preset = assert(require("own").load("oversized"))
  ---@return boolean
  local function drawsInFull(screen)
    kit.play(screen, 1)
    local isInFull = false
    local function watch(draw)
      return function(...)
        isInFull = isInFull or graphics.getCanvas():getWidth() == 2001
        return draw(...)
      end
    end
    kit.replacing(graphics, "draw", watch, function() kit.play(screen, 1) end)
    return isInFull
  end
  assert(not drawsInFull(preset))
  kit.equal(#preset:getPassSizes(), 1)
  assert(drawsInFull(require("own").stack(preset, (assert(require("own").load("gamma-taps"))))))
  assert(not drawsInFull(preset))
  preset:setRenderScale(0.5)
  assert(drawsInFull(preset))
end

function cases.redraw_shows_the_last_picture_with_one_draw_and_follows_a_change()
  local input = kit.frames[0]
  for _, name in ipairs({ "crt/slot-mask", "ghosting/feedback" }) do
    local preset, twin = kit.load(name), kit.load(name)
    local function show(screen, method)
      return kit.capture(function() assert(screen[method](screen, input)) end)
    end
    for _ = 1, 2 do
      show(twin, "draw")
    end
    show(preset, "draw")
    local expected = show(preset, "draw")
    kit.same(show(preset, "redraw"), expected)
    kit.equal(kit.countCalls(graphics, "draw", function() kit.same(show(preset, "redraw"), expected) end), 1)
    kit.same(show(preset, "draw"), show(twin, "draw"))

    local parameter = preset:getParameters()[1]
    expected = show(preset, "redraw")
    preset:setParameter(parameter.id, parameter.value == parameter.minimum and parameter.maximum or parameter.minimum)
    assert(kit.countCalls(graphics, "draw", function() show(preset, "redraw") end) > 1)
    preset:resetParameters()
    assert(kit.distance(show(preset, "redraw"), expected) <= 1)
  end
end

return cases
