-- Measures where presets show each pixel of their input, as a 3D scanner does.
--
-- Waves along each axis go through the presets, each in four phases. The phase that comes out at a point tells its
-- place in the wave, whatever has happened to brightness and colour. Long waves tell roughly, and each shorter one more
-- exactly. Where the shortest is lost, as in a border or in a bezel's blurred reflection, there is no picture.
local import = ...
local blit = import("blit") ---@type shaderfx.blit
local Device = import("device") ---@type shaderfx.Device
local glsl = import("glsl") ---@type shaderfx.glsl
local Playback = import("playback") ---@type shaderfx.Playback
local quad = import("quad") ---@type shaderfx.quad
local Resources = import("resources") ---@type shaderfx.Resources
local rules = import("rules") ---@type shaderfx.Rules
local Surface = import("surface") ---@type shaderfx.Surface

-- In pixels of the input. The longest wave is longer than the input, so that no two pixels have one phase.
local SHORTEST_WAVE, LONGEST_PER_SIDE, LARGEST_STEP = 8, 1.5, 5
local CELLS_PER_PIXEL, MOST_CELLS = 4, 960
-- As shares of a wave's greatest strength: below the first it is lost at a point, and below the second everywhere.
local FAINT, BLURRED = 0.12, 0.15
-- In 8-bit steps, summed over the nine cells that a point is judged by.
local NOISE = 18
local PROBES_A_SIDE = 24

local WAVE = [[
uniform vec4 wave; // Radians across the picture along each axis, and those at its corner.

void effect() { love_PixelColor = vec4(vec3(0.5 + 0.4 * cos(dot(VaryingTexCoord.xy, wave.xy) + wave.z)), 1.0); }
]]

local BRIGHTNESS = [[
SAMPLER picture;
uniform vec4 wave; // A quarter of a cell.

float at(float x, float y) {
  return dot(clamp(SAMPLE(picture, VaryingTexCoord.xy + vec2(x, y) * wave.xy).rgb, 0.0, 1.0), vec3(1.0 / 3.0));
}

void effect() { love_PixelColor = vec4((at(-1.0, -1.0) + at(1.0, -1.0) + at(-1.0, 1.0) + at(1.0, 1.0)) / 4.0); }
]]

---@class shaderfx.Wave
---@field length number
---@field cells love.ImageData The brightness of the four phases, one in each channel.
---@field strength number The greatest that it has anywhere.

---@class shaderfx.InverseUvMap
---@field private axes { size: integer, [integer]: shaderfx.Wave }[] Longest first.
---@field private images shaderfx.Resources
---@field private flat love.ImageData A wave with no length, which tells where a preset turns light into dark.
local InverseUvMap = {}
InverseUvMap.__index = InverseUvMap

---@param cells love.ImageData
---@param u number From 0 to 1 across the viewport.
---@param v number
---@return number cosine Of the phase, times the strength.
---@return number sine
local function phasor(cells, u, v)
  local width, height = cells:getDimensions()
  local column, row, cosine, sine = math.floor(u * width), math.floor(v * height), 0, 0
  for y = row - 1, row + 1 do
    for x = column - 1, column + 1 do
      local r, g, b, a = cells:getPixel(math.max(0, math.min(x, width - 1)), math.max(0, math.min(y, height - 1)))
      cosine, sine = cosine + r - b, sine + g - a
    end
  end
  return cosine * 255, sine * 255
end

---@param cells love.ImageData
---@return number
local function greatestStrength(cells)
  local greatest = 0
  for row = 0.5, PROBES_A_SIDE do
    for column = 0.5, PROBES_A_SIDE do
      local cosine, sine = phasor(cells, column / PROBES_A_SIDE, row / PROBES_A_SIDE)
      greatest = math.max(greatest, math.sqrt(cosine ^ 2 + sine ^ 2))
    end
  end
  return greatest
end

---@param playbacks shaderfx.Playback[]
---@param request shaderfx.Request
---@param input shaderfx.Surface
---@param sheet shaderfx.Surface
---@param across number Waves across the input.
---@param down number
---@return love.ImageData cells
local function measure(playbacks, request, input, sheet, across, down)
  for phase = 0, 3 do
    love.graphics.setCanvas(input.texture)
    glsl.activate(WAVE, ""):send({ name = "wave", 2 * math.pi * across, 2 * math.pi * down, -phase * math.pi / 2, 0 })
    quad.draw(0, 0, input.width, input.height)
    request.input, request.variant = input, nil
    Playback.runAll(playbacks, request)
    love.graphics.setCanvas(sheet.texture)
    local program = glsl.activate(BRIGHTNESS, "")
    glsl.bind(program, "picture", request.input, "nearest")
    program:send({ name = "wave", 0.25 / sheet.width, 0.25 / sheet.height, 0, 0 })
    love.graphics.setColorMask(phase == 0, phase == 1, phase == 2, phase == 3)
    quad.draw(0, 0, sheet.width, sheet.height)
    love.graphics.setColorMask(true, true, true, true)
  end
  return blit.readBytes(sheet)
end

---@param size integer
---@param measureWaves fun(count: number): love.ImageData
---@return { size: integer, [integer]: shaderfx.Wave }
local function measureAxis(size, measureWaves)
  local axis, longest = { size = size }, math.max(SHORTEST_WAVE, size * LONGEST_PER_SIDE)
  local steps = math.ceil(math.log(longest / SHORTEST_WAVE) / math.log(LARGEST_STEP))
  for step = 0, steps do
    local length = longest * (SHORTEST_WAVE / longest) ^ (step / math.max(1, steps))
    local cells = measureWaves(size / length)
    local strength = greatestStrength(cells)
    if axis[1] and strength < BLURRED * axis[1].strength then
      break
    end
    table.insert(axis, { length = length, cells = cells, strength = strength })
  end
  return axis
end

---It changes the graphics state.
---@param playbacks shaderfx.Playback[]
---@param request shaderfx.Request With the viewport and the rotation.
---@param width integer Of the input.
---@param height integer
---@return shaderfx.InverseUvMap
function InverseUvMap.measure(playbacks, request, width, height)
  local resources, storage = Resources.new(), Device.query():selectStorage(rules.byte_storages)
  local input, sheet = resources:own(Surface.new(storage)), resources:own(Surface.new(storage))
  local function cells(viewport, side)
    return math.max(1, math.floor(math.min(viewport, MOST_CELLS, math.max(MOST_CELLS / 2, CELLS_PER_PIXEL * side))))
  end
  request.purpose, request.chain = "still", "measurement"
  local self = setmetatable({ images = Resources.new() }, InverseUvMap)
  local function measureWaves(across, down)
    return self.images:own(measure(playbacks, request, input, sheet, across, down))
  end
  local ok, problem = pcall(function()
    input:resize(width, height)
    sheet:resize(cells(request.width, width), cells(request.height, height))
    self.flat = measureWaves(0, 0)
    self.axes = {
      measureAxis(width, function(count) return measureWaves(count, 0) end),
      measureAxis(height, function(count) return measureWaves(0, count) end),
    }
  end)
  for _, playback in ipairs(playbacks) do
    playback:closeChain("measurement")
  end
  glsl.unbind()
  resources:release()
  return ok and self or error(problem, 0)
end

function InverseUvMap:release()
  self.images:release()
end

---@param axis { size: integer, [integer]: shaderfx.Wave }
---@param u number
---@param v number
---@param sign 1|-1
---@return integer? pixel
local function locate(axis, u, v, sign)
  local position = axis.size / 2
  for _, wave in ipairs(axis) do
    local cosine, sine = phasor(wave.cells, u, v)
    if math.sqrt(cosine ^ 2 + sine ^ 2) < math.max(NOISE, FAINT * wave.strength) then
      return nil
    end
    local inWave = math.atan2(sign * sine, sign * cosine) / (2 * math.pi) * wave.length
    position = inWave + math.floor((position - inWave) / wave.length + 0.5) * wave.length
  end
  local isInside = position > -1 and position < axis.size + 1
  return isInside and math.max(0, math.min(math.floor(position), axis.size - 1)) or nil
end

---@return boolean isDim The picture was too dark for all of it to be found, as in a fade.
function InverseUvMap:isDim()
  return FAINT * self.axes[1][1].strength < NOISE
end

---@param u number From 0 to 1 across the viewport.
---@param v number
---@return integer? column Absent outside the picture.
---@return integer? row
function InverseUvMap:find(u, v)
  local sign = phasor(self.flat, u, v) < 0 and -1 or 1
  local column, row = locate(self.axes[1], u, v, sign), locate(self.axes[2], u, v, sign)
  if column and row then
    return column, row
  end
  return nil
end

return InverseUvMap
