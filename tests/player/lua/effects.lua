-- Effects on sprites and meshes.
local kit = require("kit")
local own, shaders = require("own"), require("out")

local graphics = love.graphics
local GAMMA_CORRECT = require("gamma")
local cases = {}

-- Four pictures of 16 by 16, with soft and straight alpha.
local pixels = love.image.newImageData(64, 16)
pixels:mapPixel(function(x, y)
  local number = math.floor(x / 16)
  local distance = math.sqrt((x % 16 - 7.5) ^ 2 + (y - 7.5) ^ 2)
  return number % 2, math.floor(number / 2), 1 - y / 16, math.max(0, math.min(1, (8 - distance) / 3))
end)
local sheet, quads = kit.newTexture(pixels), {}
for index = 0, 3 do
  quads[index] = graphics.newQuad(16 * index, 0, 16, 16, 64, 16)
end

---@param name string
---@return shaderfx.Effect
local function load(name)
  return assert(own.loadEffect("effects/" .. name) or shaders.loadEffect("effects/" .. name))
end

---@param paint function
---@return love.ImageData
local function capture(paint)
  return kit.capture(function()
    graphics.push("all")
    paint()
    graphics.pop()
  end, graphics.newCanvas(96, 96))
end

---@param first love.ImageData
---@param second love.ImageData
local function alike(first, second)
  local distance = kit.distance(first, second)
  assert(distance <= 2, "the pictures differ by " .. distance)
end

---As `capture`, for numbers that are no colours.
---@param paint function
---@return love.ImageData
local function captureNumbers(paint)
  return kit.capture(paint, graphics.newCanvas(96, 96, { format = "rgba8" }))
end

function cases.a_color_texture_shows_as_love_draws_it_and_a_data_texture_keeps_its_values()
  local effect = load("swatch")
  local function assertSwatch(expected)
    local function paint() effect:draw(sheet, 0, 0, 0, 0.5, 1) end
    kit.equal(kit.pixel(capture(paint), 8, 8), expected .. " 255")
    kit.equal(kit.pixel(captureNumbers(paint), 56, 8), expected .. " 255")
  end
  assertSwatch("40 120 200")
  local replacement = kit.newTexture(love.image.newImageData(1, 1, "rgba8", "\90\10\160\255"))
  effect:setTexture("paint", replacement)
  effect:setTexture("data", replacement)
  assertSwatch("90 10 160")
end

function cases.the_defaults_and_strength_0_draw_as_love_does()
  sheet:setFilter("nearest")
  local function dressed(paint)
    return capture(function()
      graphics.clear(0.2, 0.3, 0.1, 1)
      graphics.translate(50, 10)
      graphics.rotate(math.pi / 2)
      graphics.scale(2, -2)
      graphics.setColor(0.5, 1, 1, 0.75)
      graphics.setScissor(0, 0, 96, 40)
      paint()
    end)
  end
  for _, mode in ipairs({ "alpha", "add" }) do
    graphics.setBlendMode(mode)
    local expected = dressed(function() graphics.draw(sheet, quads[1], 3, 4) end)
    for name, strength in pairs({ plain = 1, tiles = 1, glitch = 0, vortex = 0, strands = 0, glow = 0 }) do
      local effect = load(name)
      alike(dressed(function() assert(effect:draw(sheet, quads[1], 3, 4, 0.3, 0.5, strength)) end), expected)
    end
    kit.equal(graphics.getBlendMode(), mode)
  end
  sheet:setFilter("linear")
end

function cases.a_premultiplied_canvas_is_taken_as_it_is()
  local canvas, effect = graphics.newCanvas(64, 16), load("plain")
  canvas:renderTo(function() graphics.draw(sheet) end)
  local expected = capture(function() graphics.draw(sheet, 5, 6) end)
  graphics.setBlendMode("alpha", "premultiplied")
  alike(capture(function() effect:draw(canvas, 5, 6, 0, 0.5) end), expected)
end

function cases.a_batch_draws_as_single_sprites_do_and_in_few_calls()
  for name, mostCalls in pairs({ glitch = 5, vortex = 15, strands = 15, glow = 250 }) do
    local effect, moving, calls = load(name), graphics.newQuad(0, 0, 16, 16, 64, 16), 0
    local function each(draw)
      for index = 0, 99 do
        moving:setViewport(16 * (index % 4), 0, 16, 16)
        local progress = index % 50 == 0 and 0 or 0.5
        local quad = index % 3 == 0 and moving or quads[index % 4]
        draw(quad, index % 10 * 8, index * 0.75, index / 7, progress, nil, index)
      end
    end
    local batched = capture(function()
      repeat until effect:warm()
      calls = graphics.getStats().drawcalls
      effect:begin(sheet)
      each(function(...) effect:add(...) end)
      assert(effect:finish())
      calls = graphics.getStats().drawcalls - calls
    end)
    local single = capture(function() each(function(...) effect:draw(sheet, ...) end) end)
    assert(kit.decibels(batched, single) > 50, name)
    assert(calls <= mostCalls, name .. " took " .. calls)
  end
end

function cases.a_batch_may_outgrow_its_atlas_and_change_a_parameter()
  local effect, large, moving = load("flash"), graphics.newCanvas(600, 600), graphics.newQuad(0, 0, 1, 1, 600, 600)
  large:renderTo(function() graphics.clear(0, 0, 1, 1) end)
  local picture = capture(function()
    effect:begin(large)
    for index = 0, 39 do
      effect:setParameter("red", index < 30 and 0 or 1)
      moving:setViewport(index, 0, 520, 520)
      effect:add(moving, 2 * index, 0)
    end
    assert(effect:finish())
  end)
  kit.equal(kit.pixel(picture, 59, 5), "0 255 255 255")
  kit.equal(kit.pixel(picture, 60, 5), "255 255 255 255")
end

function cases.a_steady_frame_makes_no_garbage()
  local mesh, target = graphics.newMesh({ { 0, 0 }, { 9, 0 }, { 0, 9 } }, "fan", "static"), graphics.newCanvas(32, 32)
  local effects, surface = { load("glitch"), load("dissolve"), load("strands"), load("glow") }, load("slope")
  local function frames(count)
    for frame = 1, count do
      for _, effect in ipairs(effects) do
        effect:setTravel(0, 0, frame, 9)
        effect:begin(sheet)
        for index = 0, 3 do
          effect:add(quads[index], index, 0, frame / 60, index / 4)
        end
        effect:finish()
      end
      surface:drawMesh(mesh, frame)
    end
  end
  graphics.setCanvas(target)
  local grown = kit.garbageOf(function() frames(2) end, function() frames(20) end)
  graphics.setCanvas()
  kit.equal(grown, 0)
end

function cases.a_sprite_has_all_its_fields()
  local effect = load("fields")
  local function field(number, strength)
    local picture = captureNumbers(function() effect:draw(sheet, quads[1], 10, 20, 7, 0.25, strength, number) end)
    return (kit.pixel(picture, 12, 22):gsub("%d+", function(byte) return byte - 64 end))
  end
  kit.equal(field(0), "8 18 20 20")
  kit.equal(field(1), "7 25 100 0")
  kit.equal(field(1, 0.4), "7 25 40 0")
  effect:setParameter("count", 99.5)
  kit.equal(field(2), "9 0 0 0")
  kit.equal(field(3), "10 10 16 16")
  kit.equal(field(4), "0 0 0 0")
  effect:setTravel(1, 2, 30, 50)
  kit.equal(field(4), "-9 -18 20 30")
  kit.contains(field(5), "100 0 ")
  kit.equal(field(6), "0 0 0 0")
  effect:setRegions(quads[2], quads[3])
  assert(field(5):find("^0 100 ") and field(6):find("^100 100 "))
end

function cases.the_strength_follows_the_fades()
  local glitch, flash = load("glitch"), load("flash")
  kit.equal(table.concat({ glitch:getStrength(0), glitch:getStrength(0.5), glitch:getStrength(1) }, " "), "0 1 0")
  kit.equal(table.concat({ flash:getStrength(-1), flash:getStrength(0.5), flash:getStrength(2) }, " "), "1 0.5 0")
end

function cases.lines_and_strips_take_flat_values_from_their_first_vertex()
  local lines, strip = load("lines"), load("strip")
  local picture = captureNumbers(function() lines:draw(sheet, 0, 0, 0, 0.5) end)
  kit.equal(kit.pixel(picture, 8, 2), "0 51 0 102")
  kit.equal(kit.pixel(picture, 8, 12), "128 51 0 102")
  kit.equal(kit.pixel(picture, 8, 1) .. kit.pixel(picture, 8, 3), "0 0 0 00 0 0 0")
  lines:setParameter("more", 0)
  kit.equal(kit.pixel(captureNumbers(function() lines:draw(sheet, 0, 0, 0, 0.5) end), 8, 12), "0 0 0 0")

  picture = captureNumbers(function()
    strip:begin(sheet)
    strip:add(0, 0, 0, 0.5)
    strip:add(20, 0, 0, 0.5)
    strip:add(20, 0, 0, 0.5)
    strip:finish()
  end)
  kit.equal(kit.pixel(picture, 3, 4), "0 51 0 102")
  kit.equal(kit.pixel(picture, 12, 11), "64 51 0 102")
  kit.equal(kit.pixel(picture, 17, 8), "0 0 0 0")
  kit.contains(kit.pixel(picture, 32, 11), "128 102 0 ")
end

function cases.a_mesh_is_drawn_with_its_texture_colours_and_depth()
  local effect = load("slope")
  local corners = { { 0, 0, 0, 0 }, { 64, 0, 1, 0, 1, 0, 1, 0.5 }, { 64, 16, 1, 1 }, { 0, 16, 0, 1 } }
  local mesh = graphics.newMesh(corners, "fan", "static")
  mesh:setTexture(sheet)
  graphics.translate(3, 5)
  local expected = capture(function() graphics.draw(mesh) end)
  assert(kit.decibels(capture(function() assert(effect:drawMesh(mesh, 0, 0, 0)) end), expected) > 30)
  graphics.origin()
  kit.equal(kit.pixel(captureNumbers(function() effect:drawMesh(mesh) end), 9, 7), "255 255 30 255")

  local canvas = graphics.newCanvas(96, 96)
  graphics.setCanvas({ canvas, depth = true })
  graphics.clear()
  graphics.setDepthMode("less", true)
  -- The mesh covers the upper right quarter, near and then far.
  for _, layer in ipairs({ { depth = -0.5, red = 1 }, { depth = 0.5, red = 0 } }) do
    effect:setMatrix({ { 1 / 64, 0, 0, 0 }, { 0, 1 / 16, 0, 0 }, { 0, 0, 1, 0 }, { 0, 0, layer.depth, 1 } })
    graphics.setColor(layer.red, 0, 0)
    effect:drawMesh(mesh)
  end
  graphics.setDepthMode()
  local picture = kit.capture(function() end, canvas)
  kit.equal(kit.pixel(picture, 70, 20) .. ", " .. kit.pixel(picture, 70, 70), "255 0 0 255, 0 0 0 0")
end

function cases.down_is_down_in_the_window_too()
  local shot
  load("slope"):drawMesh(graphics.newMesh({ { 0, 0 }, { 64, 0 }, { 0, 64 } }, "fan", "static"))
  graphics.captureScreenshot(function(picture) shot = picture end)
  graphics.present()
  kit.contains(kit.pixel(shot, 9, 7), GAMMA_CORRECT and "255 255 9" or "255 255 30")
end

function cases.mistakes_are_named()
  local glitch, vortex, slope = load("glitch"), load("vortex"), load("slope")
  kit.contains(select(2, shaders.load("effects/glitch")), "call loadEffect")
  kit.contains(select(2, shaders.loadEffect("crt/slot-mask")), "call load")
  kit.equal(#shaders.listEffects(), 8)
  kit.raises("between begin and finish", glitch.add, glitch, 0, 0)
  kit.raises("readable 2D", glitch.draw, glitch, "sheet")
  kit.raises("is a Quad", glitch.draw, glitch, sheet, sheet)
  kit.raises("finite", glitch.draw, glitch, sheet, 0, 0, 0 / 0)
  kit.raises("at most 65535", vortex.draw, vortex, sheet, 0, 0, 0, 0, 0, 70000)
  kit.raises("drawMesh", slope.draw, slope, sheet)
  kit.raises("only a surface effect", glitch.drawMesh, glitch)
  kit.raises("has no parameter", glitch.setParameter, glitch, "tears", 1)
  kit.raises("reads no texture", glitch.setTexture, glitch, "noise", sheet)
  glitch:release()
  kit.raises("released", glitch.draw, glitch, sheet)
end

function cases.the_targets_of_all_effects_have_a_limit()
  -- Each has 63.5 MiB of targets, which leaves room for what earlier cases have loaded.
  local loaded = {}
  for index = 1, 4 do
    loaded[index] = assert(own.loadEffect("effects/large-target"))
  end
  kit.contains(select(2, own.loadEffect("effects/large-target")), "256 MiB")
  table.remove(loaded):release()
  table.insert(loaded, assert(own.loadEffect("effects/large-target")))
  for _, effect in ipairs(loaded) do
    effect:release()
  end
end

local function drawSprite(effect)
  return capture(function() assert(effect:draw(sheet, quads[1], 30, 30, 1, 0.5, 1, 7)) end)
end

---Calls `work` with the fragment text of each shader that it compiles.
local function listCompiledShaders(work)
  local texts = {}
  kit.replacing(graphics, "newShader", function(newShader)
    return function(fragment, vertex)
      table.insert(texts, fragment)
      return newShader(fragment, vertex)
    end
  end, work)
  return texts
end

function cases.parameters_become_constants_and_stay_live()
  -- A compiled trace can keep an earlier case's effect alive, whose programs would then be reused.
  jit.flush()
  collectgarbage()
  for _, name in ipairs({ "effects/glow", "effects/vortex", "effects/strands", "effects/outline" }) do
    local general = assert(shaders.loadEffect(name, { specialise = "never" }))
    local effect = assert(shaders.loadEffect(name))
    local picture
    local texts = listCompiledShaders(function() picture = drawSprite(effect) end)
    assert(table.concat(texts):find("#define SFX_U%d+ vec4%(%d"), name)
    assert(kit.distance(picture, drawSprite(general)) <= 1, name)

    local parameter = effect:getParameters()[1]
    effect:setParameter(parameter.id, parameter.maximum)
    general:setParameter(parameter.id, parameter.maximum)
    local changed = drawSprite(effect)
    kit.same(changed, drawSprite(general))
    assert(kit.distance(changed, picture) > 1, name)
    effect:release()
    general:release()
  end
end

function cases.a_parameter_that_changes_for_each_sprite_compiles_nothing_more()
  local effect = load("glow")
  local function drawAll()
    for index = 1, 200 do
      effect:setParameter("radius", 1 + index % 20)
      assert(effect:draw(sheet, quads[1], 30, 30))
    end
  end
  capture(drawAll)
  kit.equal(#listCompiledShaders(function() capture(drawAll) end), 0)
end

function cases.warm_draws_nothing_and_leaves_nothing_to_compile()
  collectgarbage()
  local effect, stepCount = load("strands"), 0
  local function warm()
    while not effect:warm() do
      stepCount = stepCount + 1
    end
  end
  kit.same(capture(warm), capture(function() end))
  assert(stepCount >= 3, stepCount)
  local picture
  kit.equal(#listCompiledShaders(function() picture = drawSprite(effect) end), 0)
  kit.same(picture, drawSprite(load("strands")))
end

function cases.varyings_of_uniforms_are_computed_again_past_the_limit()
  local expected, renderer = drawSprite(load("all-fields")), graphics.getRendererInfo()
  assert(kit.distance(expected, capture(function() end)) > 20)
  local function poseAsBrowser()
    return function() return renderer, "WebGL" end
  end
  kit.replacing(graphics, "getRendererInfo", poseAsBrowser, function()
    alike(drawSprite(assert(own.loadEffect("effects/all-fields"))), expected)
  end)
end

function cases.an_effect_that_a_phone_skips_is_refused()
  local renderer = graphics.getRendererInfo()
  -- Only the Mesa software driver is exempt from the probe.
  local function hideDriver()
    return function() return renderer, "" end
  end
  local function skipEffects(draw)
    return function(...)
      local shader = graphics.getShader()
      return shader and shader:hasUniform("picture") and draw(...)
    end
  end
  local expected = drawSprite(load("glow"))
  kit.replacing(graphics, "getRendererInfo", hideDriver, function()
    for _, name in ipairs(shaders.listEffects()) do
      assert(shaders.loadEffect(name)):release()
    end
    kit.same(drawSprite(load("glow")), expected)
    kit.replacing(graphics, "draw", skipEffects, function()
      for _, name in ipairs({ "effects/glow", "effects/dither" }) do
        local _, problem = shaders.loadEffect(name)
        kit.contains(problem, renderer == "OpenGL ES" and "pass 0: the driver could not compile" or "nil")
      end
    end)
  end)
end

return cases
