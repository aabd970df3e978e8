-- The surface-stable dither of the corpus.
local kit = require("kit")

local graphics = love.graphics
local SIDE = 192
local dither = assert(require("out").loadEffect("effects/dither"))
local cases = {}

---A flat surface of one colour. A shift is in pixels.
---@param colour number[]|number
---@param view { zoom: number?, shift: number?, values: table?, corners: table?, mesh: love.Mesh? }?
---@return love.ImageData
local function draw(colour, view)
  view, colour = view or {}, type(colour) == "number" and { colour, colour, colour } or colour
  local span = 1 / (view.zoom or 1)
  local left = (view.shift or 0) / SIDE * span
  local corners = view.corners
    or { { 0, 0, left, 0 }, { SIDE, 0, left + span, 0 }, { SIDE, SIDE, left + span, span }, { 0, SIDE, left, span } }
  local mesh, texel = view.mesh or graphics.newMesh(corners), love.image.newImageData(1, 1)
  texel:setPixel(0, 0, unpack(colour))
  mesh:setTexture(kit.newTexture(texel))
  dither:setValues(view.values or {})
  return kit.capture(function() assert(dither:drawMesh(mesh)) end, graphics.newCanvas(SIDE, SIDE))
end

---@param picture love.ImageData
---@param channel integer
---@return number share Of the pixels that are lit.
local function litShare(picture, channel)
  local lit = 0
  for index = 0, SIDE * SIDE - 1 do
    lit = lit + (select(channel, picture:getPixel(index % SIDE, math.floor(index / SIDE))) > 0.5 and 1 or 0)
  end
  return lit / SIDE ^ 2
end

---@param picture love.ImageData
---@return integer count Of the patches of lit pixels.
local function countDots(picture)
  local seen, count = {}, 0
  local function visit(x, y)
    local isInside = x >= 0 and y >= 0 and x < SIDE and y < SIDE
    local isNew = isInside and not seen[y * SIDE + x] and picture:getPixel(x, y) > 0.5
    if isNew then
      seen[y * SIDE + x] = true
      for neighbour = 0, 8 do
        visit(x + neighbour % 3 - 1, y + math.floor(neighbour / 3) - 1)
      end
    end
    return isNew
  end
  for index = 0, SIDE * SIDE - 1 do
    count = count + (visit(index % SIDE, math.floor(index / SIDE)) and 1 or 0)
  end
  return count
end

---@param actual number
---@param expected number
---@param tolerance number
local function near(actual, expected, tolerance)
  assert(math.abs(actual - expected) <= tolerance, ("expected %.3f, got %.3f"):format(expected, actual))
end

function cases.the_share_of_lit_pixels_follows_the_brightness()
  for _, values in ipairs({ {}, { variability = 1 }, { invert = 1 }, { whole_dots = 1 } }) do
    for tenths = 0, 10 do
      values.scale = 6
      near(litShare(draw(tenths / 10, { zoom = 1.3, values = values }), 1), tenths / 10, tenths % 10 == 0 and 0 or 0.07)
    end
  end
end

function cases.dots_move_with_the_surface()
  local before, after = draw(0.3, { zoom = 1.3 }), draw(0.3, { zoom = 1.3, shift = 3 })
  local moved, stayed = 0, 0
  for y = 0, SIDE - 1 do
    for x = 0, SIDE - 8 do
      moved = math.max(moved, math.abs(after:getPixel(x, y) - before:getPixel(x + 3, y)))
      stayed = math.max(stayed, math.abs(after:getPixel(x, y) - before:getPixel(x, y)))
    end
  end
  assert(moved < 0.1 and stayed > 0.9, moved .. " " .. stayed)
end

function cases.their_spacing_on_screen_holds_over_a_zoom_of_sixteen()
  local least, most = math.huge, 0
  for step = 0, 24 do
    local spacing = SIDE / math.sqrt(countDots(draw(0.15, { zoom = 1.05 * 2 ^ (step / 6) })))
    least, most = math.min(least, spacing), math.max(most, spacing)
  end
  assert(least > 4 and most / least < 2, least .. " to " .. most)
end

function cases.rgb_and_cmyk_keep_each_channel()
  for mode = 1, 2 do
    local picture = draw({ 0.8, 0.5, 0.2 }, { zoom = 1.3, values = { mode = mode, scale = 6 } })
    for channel, expected in ipairs({ 0.8, 0.5, 0.2 }) do
      near(litShare(picture, channel), expected, 0.06)
    end
  end
end

function cases.exposure_applies_once_in_every_mode()
  for _, values in ipairs({ {}, { mode = 1 }, { mode = 2 }, { palette = 2 }, { palette = 6, by_colour = 1 } }) do
    local plain = draw(0.4, { zoom = 1.3, values = values })
    values.exposure = 2
    assert(kit.decibels(draw(0.2, { zoom = 1.3, values = values }), plain) > 45)
  end
end

function cases.a_palette_is_matched_and_white_reaches_its_brightest_colour()
  for byColour = 0, 1 do
    local picture = draw(1, { values = { palette = 2, by_colour = byColour } })
    picture:mapPixel(function(x, y, ...)
      kit.equal(kit.pixel(picture, x, y), "223 235 168 255")
      return ...
    end)
  end
  local custom = love.image.newImageData(3, 1)
  custom:mapPixel(function(x) return x == 0 and 1 or 0, 0, x == 1 and 1 or 0, 1 end)
  dither:setTexture("palettes", kit.newTexture(custom))
  local purple = draw({ 0.6, 0, 0.4 }, { zoom = 1.3, values = { palette = 1, by_colour = 1, scale = 6 } })
  near(litShare(purple, 1), 0.6, 0.05)
  near(litShare(purple, 3), 0.4, 0.05)
  kit.equal(kit.pixel(draw(1, { values = { palette = 1 } }), 5, 5), "255 0 0 255")
  dither:setTexture("palettes", nil)
  kit.equal(kit.pixel(draw(0, { values = { palette = 1 } }), 5, 5), "35 32 28 255")
end

function cases.a_surface_with_no_derivatives_has_no_nan()
  local corners = { { 0, 0, 0, 0 }, { SIDE, 0, 0, 0 }, { SIDE, SIDE, 0, 0 }, { 0, SIDE, 0, 0 } }
  -- A NaN would come out as 0 both ways.
  local light, dark = draw(0.9, { corners = corners }), draw(0.1, { corners = corners, values = { invert = 1 } })
  near(light:getPixel(9, 9) + dark:getPixel(9, 9), 1, 0.01)
  corners[2][3], corners[3][3] = 1, 1
  near(draw(0.5, { corners = corners }):getPixel(9, 9), 0.5, 0.1)
end

function cases.radial_compensation_widens_the_dots_away_from_the_centre()
  local flat = countDots(draw(0.15, { zoom = 1.3 }))
  local wide = countDots(draw(0.15, { zoom = 1.3, values = { field_of_view = 90 } }))
  assert(wide < 0.7 * flat, wide .. " of " .. flat)
end

function cases.the_second_uv_set_gives_the_rate_where_it_is_slower()
  local corners, format = {}, { { "VertexPosition", "float", 2 }, { "VertexTexCoord", "float", 4 } }
  for index, corner in ipairs({ { 0, 0 }, { 1, 0 }, { 1, 1 }, { 0, 1 } }) do
    local x, y = unpack(corner)
    corners[index] = { x * SIDE, y * SIDE, x * 0.7, y * 0.7, x * 0.35, y * 0.35 }
  end
  local mesh = graphics.newMesh(format, corners)
  local usual = countDots(draw(0.15, { mesh = mesh, values = { scale = 6 } }))
  near(countDots(draw(0.15, { mesh = mesh, values = { scale = 6, second_uv = 1 } })) / usual, 4, 0.7)
end

return cases
