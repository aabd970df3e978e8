-- `fixed_function` blocks, drawn as each console would.
local kit = require("kit")
local shaders = require("out")

local graphics = love.graphics
local cases = {}

local pixels = love.image.newImageData(8, 8)
pixels:mapPixel(function() return 0.2, 0.4, 0, 1 end)
local SPRITE = graphics.newImage(pixels)

---Draws the sprite at 16, 16 and 32 wide, over blue.
---@param name string
---@param console string
---@param colour number[]
---@param variant string?
---@return love.ImageData
local function draw(name, console, colour, variant)
  local block = assert(shaders.loadBlock("blocks/" .. name))
  assert(block:setConsole(console, variant))
  return kit.capture(function()
    graphics.clear(0, 0, 1, 1)
    graphics.setColor(colour)
    block:draw(SPRITE, 16, 16, 32, 32)
    kit.equal(graphics.getShader(), nil)
    graphics.setColor(1, 1, 1, 1)
  end, graphics.newCanvas(64, 64))
end

function cases.an_outline_is_as_wide_as_a_texel()
  for _, console in ipairs({ "pvr", "gx", "psp", "gs", "rdp", "pica", "legacygl" }) do
    local picture = draw("outline", console, { 1 / 8, 1 / 8, 0, 1 })
    kit.equal(kit.pixel(picture, 11, 30), "0 0 255 255")
    kit.equal(kit.pixel(picture, 12, 30), "255 204 51 255")
    kit.equal(kit.pixel(picture, 16, 30), "51 102 0 255")
  end
  kit.equal(kit.pixel(draw("outline", "gs", { 1 / 8, 1 / 8, 0, 1 }, "THICK"), 8, 30), "255 204 51 255")
end

function cases.each_console_takes_its_own_block()
  kit.equal(kit.pixel(draw("flash", "pvr", { 0.4, 0, 0, 1 }), 30, 30), "153 102 0 255")
  -- Between 51 and 102, by twice the sprite's luma of 0.295.
  kit.equal(kit.pixel(draw("flash", "gx", { 0.4, 0, 0, 1 }), 30, 30), "81 0 0 255")
end

function cases.a_shaded_strip_has_no_texture()
  local picture = draw("iris", "pvr", { 1, 1, 1, 0.4 })
  kit.equal(kit.pixel(picture, 32, 32), "51 102 0 255")
  kit.equal(kit.pixel(picture, 19, 19), "0 0 0 255")
  kit.equal(kit.pixel(picture, 15, 15), "0 0 255 255")
end

function cases.a_strip_is_clipped_and_repeats_in_perspective()
  local stripes, block = love.image.newImageData(2, 1), assert(require("own").loadBlock("strips"))
  stripes:mapPixel(function(x) return x, 1 - x, 0, 1 end)
  local texture = graphics.newImage(stripes)
  texture:setFilter("nearest")
  for _, q in ipairs({ 1, 0.25 }) do
    local picture = kit.capture(function()
      graphics.clear(0, 0, 1, 1)
      graphics.setColor(q, 1, 1, 1)
      block:draw(texture, 0, 0, 64, 64)
    end, graphics.newCanvas(64, 64))
    for x = 0, 63 do
      local share = (x + 0.5) / 64
      local u = 4 * q * share / (1 - share + q * share)
      kit.equal(kit.pixel(picture, x, 20), x >= 32 and "0 0 255 255" or u % 1 < 0.5 and "0 255 0 255" or "255 0 0 255")
    end
  end
end

function cases.mistakes_are_named()
  local block = assert(shaders.loadBlock("blocks/iris"))
  kit.equal(#shaders.listBlocks(), 3)
  kit.contains(select(2, shaders.load("blocks/iris")), "call loadBlock")
  kit.equal(block:setConsole("gx", "THICK"), false)
  kit.raises("Canvas or Image", block.draw, block, {})
  block:release()
  kit.raises("released", block.draw, block, SPRITE)
end

return cases
