-- A layer keeps its transparency, and is drawn as any texture is.
local kit = require("kit")
local shaders = require("out")

local graphics = love.graphics
local cases = {}

local GROUND = "0 0 255 255"

---An orange square of 8 pixels in the middle of 16. Its transparent pixels are green, which must never show.
local pixels = love.image.newImageData(16, 16)
pixels:mapPixel(function(x, y)
  if x >= 4 and x < 12 and y >= 4 and y < 12 then
    return 1, 0.6, 0, 1
  end
  return 0, 1, 0, 0
end)
local sprite = kit.newTexture(pixels)

---@param paint function
---@return love.ImageData
local function onGround(paint)
  return kit.capture(function()
    graphics.clear(0, 0, 1, 1)
    paint()
  end, graphics.newCanvas(64, 64))
end

function cases.a_sprite_has_no_box_and_is_solid_within()
  for _, name in ipairs({ "handheld/lcd-grid", "ghosting/history", "dither/bayer" }) do
    local preset = kit.load(name)
    local layer = onGround(function()
      for _ = 1, 8 do
        graphics.clear(0, 0, 1, 1)
        preset:drawLayer(sprite, 0, 0, 64, 64)
      end
    end)
    local plain = onGround(function()
      for _ = 1, 8 do
        preset:draw(sprite)
      end
    end)
    for x = 0, 63 do
      local where = name .. " at " .. x .. ": " .. kit.pixel(layer, x, 30)
      if x < 14 or x > 49 then
        assert(kit.pixel(layer, x, 30) == GROUND, where)
      elseif x > 22 and x < 42 then
        assert(math.abs(select(3, layer:getPixel(x, 30)) - select(3, plain:getPixel(x, 30))) < 0.02, where)
      end
    end
  end
end

function cases.a_soft_edge_blends_only_the_sprite_and_the_ground()
  local canvas = graphics.newCanvas(16, 16)
  canvas:renderTo(function()
    graphics.setColor(1, 0, 0, 0.5)
    graphics.rectangle("fill", 4, 4, 8, 8)
    graphics.setColor(1, 1, 1, 1)
  end)
  local expected = onGround(function()
    graphics.setColor(1, 0, 0, 0.5)
    graphics.rectangle("fill", 0, 0, 64, 64)
    graphics.setColor(1, 1, 1, 1)
  end)
  for _, alphaMode in ipairs({ "alphamultiply", "premultiplied" }) do
    local shot = onGround(function()
      graphics.setBlendMode("alpha", alphaMode)
      shaders.stack():drawLayer(canvas, 0, 0, 64, 64)
    end)
    for channel = 1, 3 do
      local difference = select(channel, shot:getPixel(32, 32)) - select(channel, expected:getPixel(32, 32))
      assert(math.abs(difference) < 0.01, alphaMode .. ": " .. kit.pixel(shot, 32, 32))
    end
    kit.equal(kit.pixel(shot, 2, 2), GROUND)
  end
end

function cases.the_edge_follows_the_presets_geometry()
  local shot = onGround(function() assert(require("own").load("inset")):drawLayer(sprite, 0, 0, 64, 64) end)
  kit.equal(kit.pixel(shot, 2, 2), GROUND)
  kit.equal(kit.pixel(shot, 23, 32), GROUND)
  kit.equal(kit.pixel(shot, 24, 32), "0 102 255 255")
end

function cases.the_transform_colour_and_blend_mode_apply()
  local shot = onGround(function()
    graphics.translate(64, 0)
    graphics.rotate(math.pi / 2)
    graphics.setColor(1, 0, 1, 1)
    graphics.setBlendMode("add")
    shaders.stack():drawLayer(sprite)
  end)
  kit.equal(kit.pixel(shot, 56, 8), "255 0 255 255")
  kit.equal(kit.pixel(shot, 8, 8), GROUND)
end

return cases
