-- Visualisers, and the ways that a game gives them sound.
local kit = require("kit")
local shaders = require("out")
require("love.sound")

local graphics = love.graphics
local cases = {}

---A tone that rises, for two seconds.
---@param rate integer
---@return love.SoundData
---@return number[] samples
local function sweep(rate)
  local data, samples = love.sound.newSoundData(2 * rate, rate, 16, 1), {}
  for index = 0, 2 * rate - 1 do
    local time = (index + 0.5) / rate
    data:setSample(index, 0.5 * math.sin(2 * math.pi * time * (200 + 300 * time)))
    samples[index + 1] = data:getSample(index)
  end
  return data, samples
end
local SOUND = sweep(44100)

---@param name string
---@return shaderfx.Visualiser
local function load(name)
  return assert(shaders.loadVisualiser("visualisers/" .. name))
end

---@param visualiser shaderfx.Visualiser
---@param work fun(draw: function)?
---@return love.ImageData
local function picture(visualiser, work)
  return kit.capture(function()
    local function draw()
      graphics.clear(0, 0, 0, 0)
      assert(visualiser:draw())
    end
    if work then
      work(draw)
    end
    draw()
  end, graphics.newCanvas(112, 64))
end

---@param name string
---@param rate number Of frames.
---@param start number
---@param finish number
---@return love.ImageData
local function played(name, rate, start, finish)
  local visualiser = load(name)
  return picture(visualiser, function(draw)
    for frame = 0, (finish - start) * rate do
      visualiser:follow(SOUND, start + frame / rate)
      draw()
    end
    visualiser:follow(SOUND, finish)
  end)
end

function cases.the_picture_follows_the_sound_and_not_the_frames()
  for _, name in ipairs({ "spectrum", "ridges" }) do
    local usual = played(name, 60, 0.7, 1)
    kit.same(played(name, 24, 0.7, 1), usual)
    kit.same(played(name, 75, 0.7, 1), usual)
    assert(kit.decibels(played(name, 60, 1.5, 1.8), usual) < 40)
  end
end

function cases.a_jump_gives_the_picture_that_playing_would()
  local visualiser, usual = load("spectrum"), played("spectrum", 10, 0, 1)
  for _, before in ipairs({ 1.9, 0, 0.9, 500 }) do
    kit.same(picture(visualiser, function(draw)
      visualiser:follow(SOUND, before)
      draw()
      visualiser:follow(SOUND, 1)
    end), usual)
  end
end

function cases.samples_may_be_pushed_at_any_rate()
  local followed = load("spectrum")
  followed:follow(SOUND, 2)
  for _, rate in ipairs({ 11025, 44100, 48000 }) do
    local data, samples = sweep(rate)
    local whole, inPieces = load("spectrum"), load("spectrum")
    whole:push(data)
    for first = 1, #samples, 1000 do
      inPieces:push({ unpack(samples, first, math.min(first + 999, #samples)) }, rate)
    end
    kit.same(picture(whole), picture(inPieces))
    assert(kit.decibels(picture(whole), picture(followed)) > 30, rate)
  end
end

---@param visualiser shaderfx.Visualiser
---@return integer[] levels Of the texture that its passes read, from 0 to 65,535.
local function readLevels(visualiser)
  assert(visualiser:prepare(8, 8))
  local pixels, levels = visualiser.spectrum.surface:read(), {}
  pixels:mapPixel(function(_, _, red, green)
    table.insert(levels, math.floor(red * 255 + 0.5) * 256 + math.floor(green * 255 + 0.5))
    return 0, 0, 0, 0
  end)
  return levels
end

---Allows the ten-thousandth that `audio_values.rs` allows against GLava's formulas.
---@param actual shaderfx.Visualiser
---@param expected shaderfx.Visualiser
---@param description string
local function assertSameLevels(actual, expected, description)
  local levels, sum = readLevels(actual), 0
  for index, level in ipairs(readLevels(expected)) do
    if math.abs(levels[index] - level) > 6 then
      error(("%s: expected %d at %d, got %d"):format(description, level, index, levels[index]))
    end
    sum = sum + level
  end
  assert(sum > 0, description)
end

-- Lua resamples a list, and the GPU a SoundData.
function cases.random_recordings_give_the_levels_of_their_lists()
  local random = love.math.newRandomGenerator(27)
  for index, rate in ipairs({ 8000, 11025, 22050, 32000, 44100, 48000, 96000, 44101 }) do
    local name, channelCount = index % 3 == 0 and "scope" or "spectrum", index % 2 + 1
    local data = love.sound.newSoundData(rate, rate, index % 4 < 2 and 16 or 8, channelCount)
    for sample = 0, rate * channelCount - 1 do
      data:setSample(sample, 0.05 * (random:random() - 0.5) + 0.02 * math.sin(sample / 9))
    end
    local followed, listed, frame = load(name), load(name), 0
    followed:follow(data, 0)
    while frame < 0.8 * rate do
      local limit, samples = math.min(rate, frame + random:random(1, 3 ^ random:random(1, 9))), {}
      for sample = frame * channelCount, limit * channelCount - 1 do
        table.insert(samples, data:getSample(sample))
      end
      if random:random() < 0.2 then
        local gain = 2 * random:random()
        followed:setGain(gain)
        listed:setGain(gain)
      end
      followed:follow(data, limit / rate)
      listed:push(samples, rate, channelCount)
      frame = limit
      if random:random() < 0.3 then
        assert(followed:prepare(8, 8))
      end
    end
    assertSameLevels(followed, listed, ("%s at %d Hz"):format(name, rate))
  end
end

function cases.byte_targets_give_the_levels_of_float_ones()
  local packed, usual = nil, load("spectrum")
  local function removeHalfFloats(original)
    return function(...)
      local formats = original(...)
      formats.rgba16f = false
      return formats
    end
  end
  local query = graphics.getTextureFormats and "getTextureFormats" or "getCanvasFormats"
  kit.replacing(graphics, query, removeHalfFloats, function() packed = load("spectrum") end)
  kit.equal(packed.spectrum.work[1].format, "rgba8")
  packed:follow(SOUND, 1)
  usual:follow(SOUND, 1)
  assertSameLevels(packed, usual, "packed")
end

function cases.a_recording_may_be_written_while_it_is_followed()
  local data, followed, expected = love.sound.newSoundData(2 * 44100, 44100, 16, 1), load("spectrum"), load("spectrum")
  for frame = 1, 10 do
    for index = (frame - 1) * 735, frame * 735 - 1 do
      data:setSample(index, SOUND:getSample(index))
    end
    followed:follow(data, frame / 60)
  end
  expected:follow(data, 10 / 60)
  assertSameLevels(followed, expected, "written")
end

function cases.a_paused_picture_survives_a_change_of_window_mode()
  local visualiser, expected = load("spectrum"), load("spectrum")
  visualiser:follow(SOUND, 1)
  assert(visualiser:prepare(8, 8))
  love.window.setMode(love.window.getMode())
  expected:follow(SOUND, 1)
  assertSameLevels(visualiser, expected, "paused")
end

function cases.a_gap_adds_no_work_in_lua()
  local visualiser, callCount = load("spectrum"), 0
  local function countCalls(original)
    return function(...)
      callCount = callCount + 1
      return original(...)
    end
  end
  kit.replacing(graphics, "draw", countCalls, function()
    kit.replacing(getmetatable(SOUND), "getSample", countCalls, function()
      for _, seconds in ipairs({ 0, 0.4, 1.4, 0.9, 1000, 1.9 }) do
        callCount = 0
        visualiser:follow(SOUND, seconds)
        assert(visualiser:prepare(8, 8))
        assert(callCount > 0 and callCount <= 32, ("%d calls at %s s"):format(callCount, seconds))
      end
    end)
  end)
end

function cases.it_lies_over_the_game_with_the_games_colour()
  local visualiser = load("spectrum")
  visualiser:setValues({ COLUMNS = 4, LAMP = 16 })
  visualiser:setColour("bg", 1, 0, 0, 0.5)
  local function over()
    return kit.capture(function()
      graphics.clear(0, 0, 1, 1)
      graphics.translate(10, 0)
      assert(visualiser:draw(0, 0, 80, 64))
      graphics.origin()
    end)
  end
  local silent = over()
  kit.equal(kit.pixel(silent, 20, 55), "128 0 127 255")
  -- The gap below the lowest lamp, and beside the picture.
  kit.equal(kit.pixel(silent, 20, 63) .. ", " .. kit.pixel(silent, 5, 55), "0 0 255 255, 0 0 255 255")
  graphics.setColor(1, 1, 1, 0.5)
  kit.equal(kit.pixel(over(), 20, 55), "64 0 191 255")
  visualiser:setColour("bg")
  kit.equal(visualiser:getParameter("bg_g"), 1)
end

function cases.a_steady_frame_makes_no_garbage()
  local visualiser = assert(shaders.loadVisualiser("visualisers/scope", { specialise = "always" }))
  local other = assert(shaders.loadVisualiser("visualisers/spectrum", { specialise = "always" }))
  local function frames(first)
    for frame = first, first + 9 do
      visualiser:follow(SOUND, frame / 60)
      visualiser:draw()
      other:follow(SOUND, frame / 60)
      other:draw()
    end
  end
  graphics.setCanvas(graphics.newCanvas(32, 32))
  local grown
  local function ignoring() return function() end end
  -- LÖVE chose its FFI `setPixel` while the compiler was on. That one allocates only once `garbageOf` turns it off.
  kit.replacing(getmetatable(love.image.newImageData(1, 1)), "setPixel", ignoring, function()
    grown = kit.garbageOf(function() frames(1) end, function() frames(11) end)
  end)
  graphics.setCanvas()
  kit.equal(grown, 0)
end

function cases.mistakes_are_named()
  local visualiser = load("scope")
  kit.contains(select(2, shaders.load("visualisers/scope")), "call loadVisualiser")
  kit.equal(#shaders.listVisualisers(), 3)
  kit.raises("a SoundData", visualiser.follow, visualiser, {}, 0)
  kit.raises("its rate", visualiser.push, visualiser, { 0 })
  kit.raises("whole frames", visualiser.push, visualiser, { 0, 0, 0 }, 8000, 2)
  kit.raises("finite", visualiser.push, visualiser, { 0 / 0 }, 8000)
  kit.raises("no colour", visualiser.setColour, visualiser, "bg", 1, 1, 1)
  visualiser:release()
  kit.raises("released", visualiser.draw, visualiser)
end

return cases
