-- What a game sets beyond parameters: inputs, textures, sub-frames, rotation and sensors. And what its menus are told.
local kit = require("kit")
local own = require("own")
local shaders = require("out")

local graphics = love.graphics
local cases = {}

---@param screen shaderfx.Screen
---@param x integer Of four.
---@param y integer
---@return string
local function shown(screen, x, y)
  return kit.pixel(kit.play(screen, 1, graphics.newCanvas(4, 4)), x, y)
end

---@param width integer
---@param red number
---@return love.Canvas
local function filled(width, red)
  local canvas = graphics.newCanvas(width, 3)
  canvas:renderTo(function() graphics.clear(red, 1, 0, 1) end)
  return canvas
end

function cases.inputs_take_vectors_matrices_and_arrays()
  local lights = assert(own.load("lights"))
  kit.equal(shown(lights, 0, 0), "0 0 0 255")
  lights:setInput("TINT", 1, 0.2, true)
  lights:setInput("TURN", love.math.newTransform(0, 0.2):scale(0.4))
  lights:setInput("LIGHTS", { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0.2, 1 } })
  lights:setInput("CHOSEN", 2)
  kit.equal(shown(lights, 0, 0), "255 51 255 255")
  kit.equal(shown(lights, 3, 0), "102 51 0 255")
  kit.equal(shown(lights, 0, 3), "0 51 255 255")
  lights:setInput("LIGHTS", { { 1, 0, 0 } })
  kit.equal(shown(lights, 0, 3), "0 0 0 255")
  kit.raises("has no input TINTS", lights.setInput, lights, "TINTS", 1)
  kit.raises("too many", lights.setInput, lights, "TINT", 1, 2, 3, 4, 5)
  kit.raises("finite numbers", lights.setInput, lights, "TINT", { x = 1 })
end

function cases.a_declared_texture_is_read_as_it_is_in_each_frame()
  local lights, map = assert(own.load("lights")), filled(5, 0.2)
  kit.equal(shown(lights, 3, 3), "0 0 1 255")
  lights:setTexture("Map", map)
  kit.equal(shown(lights, 3, 3), "51 255 5 255")
  map:renderTo(function() graphics.clear(1, 0, 0, 1) end)
  kit.equal(shown(lights, 3, 3), "255 0 5 255")
  kit.equal(map:getWrap(), "clamp")
  kit.raises("reads no texture Mop", lights.setTexture, lights, "Mop", map)
end

function cases.a_lookup_texture_can_be_replaced_and_restored()
  local crt = kit.load("crt/slot-mask")
  local usual = kit.play(crt, 1)
  crt:setTexture("Mask", filled(3, 0))
  assert(kit.distance(kit.play(crt, 1), usual) > 50)
  crt:setTexture("Mask", nil)
  kit.same(kit.play(crt, 1), usual)
end

function cases.only_a_first_sub_frame_starts_a_frame()
  local clock, seen = assert(own.load("clock")), {}
  for index, current in ipairs({ 1, 2, 1, 2 }) do
    clock:setSubFrame(current, 2)
    seen[index] = shown(clock, 0, 0)
  end
  kit.equal(table.concat(seen, ", "), "0 1 2 255, 0 2 2 255, 1 1 2 255, 1 2 2 255")
  kit.raises("setSubFrame takes", clock.setSubFrame, clock, 3, 2)
end

function cases.rotation_turns_the_picture_anticlockwise_and_tells_the_shader()
  local clock = assert(own.load("clock"))
  clock:setRotation(1)
  kit.equal(shown(clock, 0, 0), "1 100 100 255")
  kit.equal(shown(clock, 3, 3), "1 1 1 255")
  local grid = kit.load("handheld/lcd-grid")
  local upright = kit.play(grid, 1)
  grid:setRotation(-1)
  local turned = kit.play(grid, 1, graphics.newCanvas(kit.HEIGHT, kit.WIDTH))
  for x = 0, kit.WIDTH - 1 do
    kit.equal(kit.pixel(turned, kit.HEIGHT - 1 - 101, x), kit.pixel(upright, x, 101))
  end
end

function cases.sensors_give_zeros_with_no_hardware_and_tilt_from_the_rest_pose()
  local sensors, clock = shaders.sensors(), assert(own.load("clock"))
  local function tilt(readings, seconds)
    sensors.inject(readings)
    sensors.update(seconds or 0, clock)
    return shown(clock, 3, 0)
  end
  kit.equal(tilt(nil), "0 100 100 255")
  kit.equal(table.concat({ sensors.read("gyroscope") }, " "), "0 0 0")
  kit.equal(tilt({ accelerometer = { 0, 8, 6 } }), "0 100 100 255")
  kit.equal(tilt({ accelerometer = { 2, 10, 0 } }), "0 120 160 255")
  sensors.calibrate()
  kit.equal(tilt({ accelerometer = { 2, 10, 0 } }), "0 100 100 255")
  kit.equal(tilt({ accelerometer = { 0, 0, 9 }, orientation = "landscape" }), "0 100 100 255")
  kit.equal(tilt({ accelerometer = { 1, 2, 9 }, orientation = "landscape" }), "0 80 110 255")
  sensors.setYawTwist(0.6)
  local flat = { accelerometer = { 0, 0, 9 }, gyroscope = { 0, 0, 4 } }
  kit.equal(tilt(flat, 0.5), "0 106 100 255")
  flat.gyroscope = nil
  kit.equal(tilt(flat, 0.5), "0 103 100 255")
end

function cases.sensor_axes_do_not_turn_on_a_device_that_is_landscape_by_nature()
  local function readUpright(naturalOrientation, screenOrientation)
    local sdl = { shaderfx_get_primary_display = function() return 1 end }
    sdl.shaderfx_get_natural_orientation = function() return naturalOrientation end
    local device = setmetatable({ system = { getOS = function() return "Android" end } }, { __index = love })
    device.window = { getDisplayOrientation = function() return screenOrientation end }
    device.sensor = {}
    local ffi = { cdef = function() end, load = function() return sdl end }
    local environment = setmetatable({ love = device, require = function() return ffi end }, { __index = _G })
    return setfenv(love.filesystem.load("out/player/sensors/hardware.lua"), environment)().orientation()
  end
  local LANDSCAPE, PORTRAIT = 1, 3
  kit.equal(readUpright(PORTRAIT, "landscape"), "landscape")
  kit.equal(readUpright(LANDSCAPE, "landscape"), "portrait")
  kit.equal(readUpright(LANDSCAPE, "portraitflipped"), "landscape")
  kit.equal(readUpright(LANDSCAPE, "portrait"), "landscapeflipped")
end

function cases.menus_are_told_what_each_parameter_is()
  local kinds = {}
  for index, parameter in ipairs(assert(own.load("lights")):getParameters()) do
    kinds[index] = parameter.kind .. (parameter.used and "" or " (unused)")
  end
  kit.equal(table.concat(kinds, ", "), "heading (unused), note (unused), switch, number (unused)")
  kit.raises("no option dialekt", own.load, "lights", { dialekt = "es100" })
end

function cases.a_float_input_keeps_its_range()
  local bright = graphics.newCanvas(4, 4, { format = "rgba16f" })
  local scale = graphics.newShader("vec4 effect(vec4 c, Image t, vec2 u, vec2 p) { return vec4(2.4, 0.0, 0.0, 1.0); }")
  bright:renderTo(function()
    graphics.setShader(scale)
    graphics.rectangle("fill", 0, 0, 4, 4)
    graphics.setShader()
  end)
  local inputs = { { bright, "153 153 0 255" }, { filled(4, 0.8), "51 51 0 255" }, { bright, "153 153 0 255" } }
  for _, name in ipairs({ "quarter", "quarter-now" }) do
    local preset = assert(own.load(name))
    for _, input in ipairs(inputs) do
      local function drawTwice()
        assert(preset:draw(input[1]) and preset:draw(input[1]))
      end
      kit.equal(kit.pixel(kit.capture(drawTwice, graphics.newCanvas(4, 4)), 2, 2), input[2])
    end
  end
end

function cases.float_images_keep_all_32_bits_without_a_target_of_that_format()
  local function createImage(value)
    local pixels = love.image.newImageData(3, 3, "rgba32f")
    pixels:mapPixel(function() return value, 0, 0, 1 end)
    return kit.newTexture(pixels)
  end
  local input, map = createImage(256000 + 77), createImage(512000 + 33)
  local function hideFloats(getFormats)
    return function(...)
      local formats = getFormats(...)
      formats.rgba16f, formats.rgba32f = nil, nil
      return formats
    end
  end
  local function assertExact()
    local preset = assert(own.load("low-bits", { onError = function() end }))
    preset:setTexture("Map", map)
    kit.equal(kit.pixel(kit.capture(function() assert(preset:draw(input)) end, graphics.newCanvas(4, 4)), 2, 2),
      "77 33 0 255")
    kit.equal(map:getWrap() .. " " .. map:getFilter(), "clamp " .. input:getFilter())
    return preset
  end
  assertExact()
  local query = graphics.getTextureFormats and "getTextureFormats" or "getCanvasFormats"
  kit.replacing(graphics, query, hideFloats, function()
    kit.contains(select(2, assertExact():draw(map)), "Map is given twice, which needs a copy")
  end)
end

return cases
