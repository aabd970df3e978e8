-- The game's graphics state neither changes the picture nor is changed by it.
local kit = require("kit")

local graphics = love.graphics
local cases = {}

---@return string
local function describeState()
  local parts = {}
  local function add(...)
    for index = 1, select("#", ...) do
      table.insert(parts, tostring((select(index, ...))))
    end
  end
  for getter in ("Color BlendMode Scissor ColorMask DepthMode MeshCullMode Shader Canvas"):gmatch("%a+") do
    add(graphics["get" .. getter]())
  end
  add((graphics.getStencilState or graphics.getStencilTest)())
  add(graphics.isWireframe(), graphics.getStackDepth(), graphics.transformPoint(3, 5))
  return table.concat(parts, " ")
end

function cases.graphics_state_is_kept_and_ignored()
  local expected = kit.play(kit.load("crt/slot-mask"), 1)
  local canvas = graphics.newCanvas(kit.WIDTH, kit.HEIGHT)
  kit.same(expected, kit.capture(function()
    graphics.setCanvas({ canvas, stencil = true, depth = true })
    graphics.setColor(0.2, 0, 0.5, 0.1)
    graphics.setBlendMode("subtract")
    graphics.setScissor(1, 2, 3, 4)
    graphics.setColorMask(false, true, false, false)
    if graphics.setStencilState then
      graphics.setStencilState("keep", "equal", 9)
    else
      graphics.setStencilTest("equal", 9)
    end
    graphics.setDepthMode("never", true)
    graphics.setMeshCullMode("front")
    graphics.setWireframe(true)
    graphics.setShader(graphics.newShader("vec4 effect(vec4 c, Image t, vec2 u, vec2 p) { return c; }"))
    graphics.translate(40, 7)
    graphics.rotate(1)
    graphics.setDefaultFilter("nearest", "linear", 8)
    local before = describeState()
    assert(kit.load("crt/slot-mask"):draw(kit.frames[0]))
    kit.load("runtime/mip-levels"):release()
    kit.equal(describeState(), before)
  end, canvas))
end

function cases.the_inputs_sampler_state_is_kept_and_ignored()
  local function small() return graphics.newCanvas(40, 36) end
  local pixels = love.image.newImageData(256, 256)
  pixels:mapPixel(function(x, y) return x % 2, y % 3 / 2, 0, 1 end)
  local plain, mipmapped = kit.newTexture(pixels), kit.newTexture(pixels, { mipmaps = true })
  mipmapped:setFilter("nearest", "linear")
  mipmapped:setWrap("repeat", "mirroredrepeat")
  mipmapped:setMipmapFilter("nearest")
  local preset = kit.load("runtime/wrap-modes")
  kit.same(kit.capture(function() preset:draw(mipmapped) end, small()), kit.capture(function()
    preset:draw(plain)
  end, small()))
  local minFilter, magFilter = mipmapped:getFilter()
  local wrapX, wrapY = mipmapped:getWrap()
  local state = table.concat({ minFilter, magFilter, wrapX, wrapY, (mipmapped:getMipmapFilter()) }, " ")
  kit.equal(state, "nearest linear repeat mirroredrepeat nearest")
end

function cases.the_rectangle_is_filled_opaquely_and_nothing_else_is_touched()
  local expected = kit.play(kit.load("handheld/lcd-grid"), 1)
  local wide = kit.capture(function()
    kit.load("handheld/lcd-grid"):draw(kit.frames[0], 16, 8, kit.WIDTH, kit.HEIGHT)
  end, graphics.newCanvas(512, 512))
  local inside = love.image.newImageData(kit.WIDTH, kit.HEIGHT)
  inside:paste(wide, 0, 0, 16, 8, kit.WIDTH, kit.HEIGHT)
  assert(kit.distance(inside, expected) <= 1)
  kit.equal(kit.pixel(wide, 15, 8), "0 0 0 0")
  kit.equal(kit.pixel(wide, 16 + kit.WIDTH, 8), "0 0 0 0")
  local transparent = graphics.newCanvas(2, 2)
  local preset = kit.load("runtime/srgb-last")
  kit.equal(kit.pixel(kit.capture(function() preset:draw(transparent) end), 0, 0), "0 0 0 255")
end

function cases.sizes_count_pixels_at_any_dpi_scale()
  local expected = kit.play(kit.load("handheld/lcd-grid"), 1)
  local input = kit.newTexture("frames/0.png", { dpiscale = 4 })
  local target = graphics.newCanvas(kit.WIDTH / 2, kit.HEIGHT / 2, { dpiscale = 2 })
  kit.same(kit.capture(function() kit.load("handheld/lcd-grid"):draw(input) end, target), expected)
end

function cases.a_canvas_can_be_drawn_onto_itself()
  local canvas = graphics.newCanvas(160, 144)
  local expected = kit.play(kit.load("dither/bayer"), 1, graphics.newCanvas(160, 144))
  kit.same(expected, kit.capture(function()
    graphics.draw(kit.frames[0])
    assert(kit.load("dither/bayer"):draw(canvas))
  end, canvas))
end

function cases.lookup_textures_survive_a_change_of_window_mode()
  local preset = kit.load("runtime/mip-levels")
  local expected = kit.play(preset, 1)
  assert(love.window.setMode(80, 80, { vsync = 0 }))
  kit.same(kit.play(preset, 1), expected)
end

function cases.a_pass_that_reads_only_settings_is_drawn_again_only_when_they_change()
  local preset = assert(require("own").load("cached", { specialise = "never" }))
  local function assertFrame(width, expectedDrawCount, expectedPixel)
    local canvas, pixels = love.graphics.newCanvas(width, 4), nil
    local drawCount = kit.countCalls(love.graphics, "draw", function() pixels = kit.play(preset, 1, canvas) end)
    kit.equal(kit.pixel(pixels, 0, 0):sub(1, #expectedPixel), expectedPixel)
    kit.equal(drawCount, expectedDrawCount)
  end
  kit.play(preset, 1, love.graphics.newCanvas(8, 4))
  assertFrame(8, 1, "8 51 ")
  preset:setParameter("RED", 0.4)
  assertFrame(8, 2, "8 102 ")
  assertFrame(9, 2, "9 102 ")
  assertFrame(9, 1, "9 102 ")
  assert(love.window.setMode(81, 80, { vsync = 0 }))
  assertFrame(9, 2, "9 102 ")
  assertFrame(9, 1, "9 102 ")

  local replacement = love.graphics.newCanvas(1, 1)
  preset:setTexture("SWATCH", replacement)
  for _, blue in ipairs({ 51, 204 }) do
    replacement:renderTo(function() love.graphics.clear(0, 0, blue / 255, 1) end)
    kit.equal(kit.pixel(kit.play(preset, 1, love.graphics.newCanvas(9, 4)), 0, 0), ("9 102 %d 255"):format(blue))
  end
end

return cases
