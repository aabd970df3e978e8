-- What the player must keep right around the game: a held frame count, a change of window mode, the stencil and depth
-- buffers, mip levels and memory.
local kit = require("kit")
local own, shaders = require("own"), require("out")
require("love.sound")

local graphics = love.graphics
local cases = {}

local function createImage(width, height, red, green, blue)
  local pixels = love.image.newImageData(width, height)
  pixels:mapPixel(function() return red, green, blue, 1 end)
  return kit.newTexture(pixels)
end
local GREY = createImage(16, 16, 0.8, 0.8, 0.8)

local function assertClose(actual, expected)
  local distance = kit.distance(actual, expected)
  assert(distance <= 2, "the pictures differ by " .. distance)
end

local function drawFrames(preset, count, size, frameCount, input)
  return kit.capture(function()
    for _ = 1, count do
      preset:setFrameCount(frameCount)
      assert(preset:draw(input or GREY))
    end
  end, graphics.newCanvas(size, size))
end

local function changeMode()
  local width, height, flags = love.window.getMode()
  assert(love.window.setMode(width, height, flags))
end

function cases.a_held_frame_shows_the_held_image()
  for name, player in pairs({ ["ghosting/history"] = shaders, trail = own }) do
    local function load()
      return assert(player.load(name))
    end
    local function getSteady(size, input)
      return drawFrames(load(), 100, size, nil, input)
    end
    assert(kit.distance(drawFrames(load(), 1, 16), getSteady(16)) > 20)
    assertClose(drawFrames(load(), 1, 16, 1000), getSteady(16))
    assertClose(drawFrames(load(), 12, 16, 0), getSteady(16))

    local preset, larger = load(), createImage(24, 24, 0.2, 0.9, 0.5)
    drawFrames(preset, 3, 16, 7)
    assertClose(drawFrames(preset, 1, 32, 7, larger), getSteady(32, larger))
    preset:resetHistory()
    assertClose(drawFrames(preset, 12, 16, 7), getSteady(16))
  end
end

function cases.the_first_frame_after_a_mode_change_is_as_the_last_before()
  local visualiser = assert(shaders.loadVisualiser("visualisers/spectrum"))
  local effect, samples = assert(shaders.loadEffect("effects/glow")), {}
  for index = 1, 8192 do
    samples[index] = math.sin(index / 9)
  end
  visualiser:push(samples, 22050)
  local layer = kit.load("crt/slot-mask")
  local history, feedback = kit.load("ghosting/history"), assert(own.load("trail"))
  feedback:setFrameCount(5)
  local paints = {
    function() layer:drawLayer(GREY, 4, 4, 48, 48) end,
    function() history:draw(GREY) end,
    function() feedback:draw(GREY) end,
    function() effect:draw(GREY, 20, 20, 0, 0.5) end,
    function() visualiser:draw() end,
  }
  for _, paint in ipairs(paints) do
    local expected
    for _ = 1, 10 do
      expected = kit.capture(paint, graphics.newCanvas(64, 64))
    end
    changeMode()
    assertClose(kit.capture(paint, graphics.newCanvas(64, 64)), expected)
  end
end

function cases.replaced_and_released_canvases_are_freed_at_once()
  collectgarbage()
  collectgarbage()
  collectgarbage("stop")
  local function countCanvases()
    -- LÖVE holds the last texture that it drew.
    graphics.draw(GREY)
    graphics.flushBatch()
    return graphics.getStats().canvases or graphics.getStats().textures
  end
  local before = countCanvases()
  local function countNew()
    return countCanvases() - before
  end
  local preset = kit.load("ghosting/feedback")
  preset:drawLayer(GREY, 0, 0, 20, 20)
  local steadyCount = countNew()
  for size = 21, 60 do
    preset:drawLayer(GREY, 0, 0, size, size)
  end
  local resizedCount = countNew()
  preset:toSource(5, 5)
  preset:release()
  local releasedCount = countNew()
  collectgarbage("restart")
  assert(resizedCount <= steadyCount, resizedCount .. " canvases, from " .. steadyCount)
  kit.equal(releasedCount, 0)
end

function cases.the_sprite_atlas_is_bounded()
  local effect, MIB = assert(own.loadEffect("effects/plain")), 2 ^ 20
  local wide, tall = createImage(4000, 4, 1, 1, 1), createImage(4, 4000, 1, 1, 1)
  local large = kit.newTexture(love.image.newImageData(2000, 2000))
  local quads = { graphics.newQuad(0, 0, 2000, 2, 2000, 2000), graphics.newQuad(0, 0, 2, 2000, 2000, 2000) }
  collectgarbage()
  collectgarbage()
  local before = graphics.getStats().texturememory
  local function assertBelow(limit)
    local used = (graphics.getStats().texturememory - before) / MIB
    assert(used < limit, used .. " MiB")
  end
  assert(effect:draw(wide, 0, 0) and effect:draw(tall, 0, 0))
  assertBelow(9)
  effect:begin(large)
  effect:add(quads[1], 0, 0)
  effect:add(quads[2], 0, 0)
  assert(effect:finish())
  assertBelow(9)
  assert(effect:draw(large, 0, 0))
  for _ = 1, 100 do
    assert(effect:draw(GREY, 0, 0))
  end
  assertBelow(1)
  assert(wide and tall and large)
end

---Restricts drawing to the left half of a target that is 64 pixels wide.
local function maskLeftHalf()
  local function drawMask() graphics.rectangle("fill", 0, 0, 32, 64) end
  if graphics.setStencilMode then
    graphics.setStencilMode("draw", 1)
    drawMask()
    graphics.setStencilMode("test", 1)
  else
    graphics.stencil(drawMask)
    graphics.setStencilTest("equal", 1)
  end
end

---For each kind of asset: its off-screen work, and its draw.
local function createStencilUsers()
  local preset, layer = kit.load("ghosting/history"), nil
  local visualiser = assert(shaders.loadVisualiser("visualisers/scope"))
  local mesh = graphics.newMesh({ { 0, 0, 0, 0 }, { 64, 0, 1, 0 }, { 64, 64, 1, 1 }, { 0, 64, 0, 1 } }, "fan")
  local dither, large = assert(shaders.loadEffect("effects/dither")), createImage(40, 40, 1, 0.5, 0)
  dither:setTexture("palettes", GREY)
  dither:setParameter("palette", 1)
  local users = {
    { prepare = function() layer = preset:getLayer(GREY, 64, 64) end, draw = function() graphics.draw(layer) end },
    { prepare = function() visualiser:prepare() end, draw = function() visualiser:draw() end },
    { prepare = function() dither:prepare() end, draw = function() dither:drawMesh(mesh, 0, 0.5, 1) end },
  }
  for _, name in ipairs({ "effects/outline", "effects/glow" }) do
    local effect = assert(shaders.loadEffect(name))
    table.insert(users, {
      prepare = function()
        effect:begin(large)
        effect:add(12, 12, 0, 0.5)
        assert(effect:prepare())
      end,
      draw = function() effect:finish() end,
    })
  end
  return users
end

local function assertLeftHalfOnly(pixels)
  local sums = { 0, 0 }
  pixels:mapPixel(function(x, _, red, green, blue, alpha)
    sums[x < 32 and 1 or 2] = sums[x < 32 and 1 or 2] + alpha
    return red, green, blue, alpha
  end)
  assert(sums[1] > 0 and sums[2] == 0, table.concat(sums, " "))
end

function cases.a_prepared_draw_keeps_a_temporary_stencil_buffer()
  for _, user in ipairs(createStencilUsers()) do
    local canvas = graphics.newCanvas(64, 64)
    assertLeftHalfOnly(kit.capture(function()
      graphics.setCanvas({ canvas, stencil = true })
      user.prepare()
      graphics.clear(0, 0, 0, 0)
      maskLeftHalf()
      -- Mesa's software driver ignores LÖVE 11's discard, so the picture alone would not show a loss.
      local switchCount = graphics.getStats().canvasswitches
      user.draw()
      kit.equal(graphics.getStats().canvasswitches, switchCount)
      graphics.reset()
    end, canvas))
  end
end

function cases.off_screen_work_keeps_the_games_own_stencil_and_depth_buffer()
  for _, user in ipairs(createStencilUsers()) do
    local canvas = graphics.newCanvas(64, 64)
    local buffer = graphics.newCanvas(64, 64, { format = "depth24stencil8" })
    assertLeftHalfOnly(kit.capture(function()
      graphics.setCanvas({ canvas, depthstencil = buffer })
      graphics.clear(0, 0, 0, 0)
      maskLeftHalf()
      graphics.setDepthMode("lequal", true)
      user.prepare()
      user.draw()
      kit.equal(graphics.getDepthMode(), "lequal")
      graphics.setDepthMode()
      graphics.reset()
    end, canvas))
  end
end

function cases.a_draw_after_warm_compiles_nothing()
  -- A copy of the player has none of its own shaders yet.
  for _, rectangle in ipairs({ { 10, 10, 60, 40 }, {} }) do
    for _, names in ipairs({ {}, { "ghosting/history" }, { "runtime/srgb-last", "runtime/mip-levels" } }) do
      local player, presets = love.filesystem.load("out/init.lua")(), {}
      for index, name in ipairs(names) do
        presets[index] = assert(player.load(name))
      end
      local stack = player.stack(unpack(presets))
      stack:setFrameCount(9)
      graphics.setCanvas(graphics.newCanvas(80, 60))
      repeat until stack:warm(GREY, unpack(rectangle))
      kit.equal(kit.countCalls(graphics, "newShader", function() assert(stack:draw(GREY, unpack(rectangle))) end), 0)
    end
  end
end

function cases.list_offers_what_load_takes()
  local function hide(names)
    return function(query)
      return function(...)
        local supported = query(...)
        for _, name in ipairs(names) do
          supported[name] = false
        end
        return supported
      end
    end
  end
  local all = shaders.list()
  local function listLoadable()
    local listed, loadable = nil, {}
    kit.equal(kit.countCalls(graphics, "newShader", function() listed = shaders.list() end), 0)
    for _, name in ipairs(all) do
      local preset = shaders.load(name)
      loadable[#loadable + 1] = preset and name
      if preset then
        preset:release()
      end
    end
    kit.equal(table.concat(listed, " "), table.concat(loadable, " "))
    return listed
  end
  kit.replacing(graphics, kit.GET_FORMATS, hide({ "rgba16f", "rgba32f" }), function()
    kit.equal(#listLoadable(), #all)
  end)
  kit.replacing(graphics, "getSupported", hide({ "shaderderivatives", "fullnpot" }), function()
    local count = #listLoadable()
    assert(count > 10 and count < #all)
  end)
  kit.replacing(graphics, "getSupported", hide({ "pixelshaderhighp" }), function()
    kit.equal(#shaders.list() + #shaders.listEffects() + #shaders.listVisualisers(), 0)
    kit.equal(#shaders.list({ allowMediump = true }), #all)
    kit.equal(#shaders.listEffects({ allowMediump = true }), 8)
    kit.equal(#shaders.listVisualisers({ allowMediump = true }), 3)
  end)
end

function cases.a_draw_to_a_mip_level_uses_that_levels_size()
  local preset, slope = kit.load("handheld/lcd-grid"), assert(own.loadEffect("effects/slope"))
  local mesh = graphics.newMesh({ { 0, 0 }, { 20, 0 }, { 20, 20 }, { 0, 20 } }, "fan")
  local paints = { function() preset:draw(kit.frames[0]) end, function() slope:drawMesh(mesh, 0, 0.5, 1) end }
  for _, paint in ipairs(paints) do
    local canvas = graphics.newCanvas(64, 64, { mipmaps = "manual" })
    graphics.setCanvas(canvas, 2)
    graphics.clear(0, 0, 0, 0)
    paint()
    graphics.setCanvas()
    local actual = graphics.readbackTexture and graphics.readbackTexture(canvas, 1, 2)
      or canvas:newImageData(1, 2, 0, 0, 32, 32)
    assertClose(actual, kit.capture(paint, graphics.newCanvas(32, 32)))
  end
end

return cases
