-- Keeps a picture's transparency through presets, which know of none.
--
-- The colours go through with their edges spread outwards, so that no filter mixes in a background. The alpha goes
-- through as a grey picture, and takes on the scaling and curvature. White and black go through too: where the grey one
-- comes out between those two is the pixel's alpha, whatever a grid, a tint or a scanline has done to all three.
local import = ...
local Device = import("device") ---@type shaderfx.Device
local glsl = import("glsl") ---@type shaderfx.glsl
local Input = import("input") ---@type shaderfx.Input
local Playback = import("playback") ---@type shaderfx.Playback
local quad = import("quad") ---@type shaderfx.quad
local rules = import("rules") ---@type shaderfx.Rules
local Surface = import("surface") ---@type shaderfx.Surface
local windowMode = import("window_mode") ---@type shaderfx.windowMode

local GAMMA_CORRECT = love.graphics.isGammaCorrect()

local SPREAD = [[
SAMPLER picture;
uniform vec4 settings; // The size of a texel, whether the colours are premultiplied, and whether they are linear.

void effect() {
  vec4 sum = vec4(0.0);
  for (int y = -2; y <= 2; y++) {
    for (int x = -2; x <= 2; x++) {
      vec2 offset = vec2(x, y);
      vec4 texel = SAMPLE(picture, VaryingTexCoord.xy + offset * settings.xy);
      sum += vec4(texel.rgb * mix(texel.a, 1.0, settings.z), texel.a) * exp2(-3.0 * dot(offset, offset));
    }
  }
  vec4 own = SAMPLE(picture, VaryingTexCoord.xy);
  if (own.a > 0.0) sum = vec4(own.rgb * mix(own.a, 1.0, settings.z), own.a);
  vec3 colour = clamp(sum.a > 0.0 ? sum.rgb / sum.a : vec3(0.0), 0.0, 1.0);
  love_PixelColor = vec4(settings.w > 0.0 ? encode(colour) : colour, 1.0);
}
]]

local MASK = [[
SAMPLER picture;

void effect() { love_PixelColor = vec4(SAMPLE(picture, VaryingTexCoord.xy).aaa, 1.0); }
]]

local COMPOSE = [[
SAMPLER picture;
SAMPLER mask;
SAMPLER white;
SAMPLER black;
uniform vec4 settings; // The size of a texel, whether to premultiply, and how many times to decode sRGB.

vec3 shown(vec4 texel) { return clamp(texel.rgb, 0.0, 1.0); }

// The alpha as a fraction, whose denominator says how much white differs from black there.
vec2 share(vec2 offset) {
  vec2 uv = VaryingTexCoord.xy + offset * settings.xy;
  vec3 low = shown(SAMPLE(black, uv)), range = shown(SAMPLE(white, uv)) - low;
  return vec2(dot(shown(SAMPLE(mask, uv)) - low, range), dot(range, range));
}

void effect() {
  const float FAINT = 0.002;
  vec2 alpha = share(vec2(0.0));
  // In the gap between scanlines or cells, the pixels around it must tell.
  if (alpha.y < FAINT) {
    alpha += share(vec2(1.0, 1.0)) + share(vec2(-1.0, -1.0)) + share(vec2(2.0, -2.0)) + share(vec2(-2.0, 2.0));
  }
  float opacity = clamp(alpha.x / max(alpha.y, FAINT), 0.0, 1.0);
  vec3 colour = shown(SAMPLE(picture, VaryingTexCoord.xy));
  if (settings.w > 0.0) colour = decode(colour);
  if (settings.w > 1.0) colour = decode(colour);
  love_PixelColor = vec4(colour * mix(1.0, opacity, settings.z), opacity);
}
]]

---@class shaderfx.Layer
---@field private inputs table<shaderfx.ChainName, shaderfx.Surface>
---@field private outputs table<shaderfx.ChainName, shaderfx.Surface>
---@field private canvas love.Canvas?
---@field private format string The canvas's.
---@field private revision number? Of all presets and the window mode, when white and black were last drawn.
local Layer = {}
Layer.__index = Layer

---@type shaderfx.Vector
local settings = { name = "settings" }
---The layers whose colours are not premultiplied, unlike those of other canvases.
---@type table<love.Canvas, boolean>
local isStraight = setmetatable({}, { __mode = "k" })

---@return shaderfx.Layer
function Layer.new()
  local device = Device.query()
  local storage = device:selectStorage(rules.filtered_storages.rgba8)
  local self = { inputs = {}, outputs = {} }
  self.format = GAMMA_CORRECT and device.formats.srgba8 and "srgba8" or storage.format
  for _, chain in ipairs({ "main", "mask", "white", "black" }) do
    self.inputs[chain] = Surface.new(storage)
  end
  return setmetatable(self, Layer)
end

---Makes a chain's input the active target.
---@private
---@param chain shaderfx.ChainName
---@param source shaderfx.Size
function Layer:open(chain, source)
  self.inputs[chain]:resize(source.width, source.height)
  love.graphics.setCanvas(self.inputs[chain].texture)
end

---@private
---@param chain shaderfx.ChainName
---@param playbacks shaderfx.Playback[]
---@param request shaderfx.Request
function Layer:run(chain, playbacks, request)
  request.chain, request.input, request.variant = chain, self.inputs[chain], nil
  Playback.runAll(playbacks, request)
  self.outputs[chain] = request.input
end

---@param playbacks shaderfx.Playback[]
---@return integer? revision Absent if a picture of white may differ from frame to frame.
local function revisionOf(playbacks)
  local sum = windowMode.getGeneration()
  for _, playback in ipairs(playbacks) do
    local chain = playback.chains.white
    if not (chain and chain.executor:isStill()) then
      return nil
    end
    sum = sum + playback.context.revision
  end
  return sum
end

---@private
---@param playbacks shaderfx.Playback[]
---@param request shaderfx.Request
---@param source shaderfx.Size
function Layer:runReferences(playbacks, request, source)
  local hasSize = self.inputs.white.width == source.width and self.inputs.white.height == source.height
  if hasSize and self.revision and self.revision == revisionOf(playbacks) then
    return
  end
  self:open("white", source)
  love.graphics.clear(1, 1, 1, 1)
  self:run("white", playbacks, request)
  self:open("black", source)
  love.graphics.clear(0, 0, 0, 1)
  self:run("black", playbacks, request)
  self.revision = revisionOf(playbacks)
end

---@private
function Layer:releaseCanvas()
  if self.canvas then
    self.canvas:release()
  end
  self.canvas = nil
end

---@private
---@param placement shaderfx.Placement
function Layer:sizeCanvas(placement)
  local width, height = math.max(1, math.floor(placement.width + 0.5)), math.max(1, math.floor(placement.height + 0.5))
  local facts = self.canvas and Input.factsOf(self.canvas)
  if not (facts and facts.unitWidth == width and facts.unitHeight == height and facts.density == placement.density) then
    Surface.checkSize(math.ceil(width * placement.density), math.ceil(height * placement.density))
    self:releaseCanvas()
    self.canvas = love.graphics.newCanvas(width, height, { format = self.format, dpiscale = placement.density })
  end
end

---@param playbacks shaderfx.Playback[]
---@param request shaderfx.Request With the game's texture as its input.
---@param placement shaderfx.Placement
---@param premultiplies boolean
---@return love.Canvas
function Layer:render(playbacks, request, placement, premultiplies)
  local source = request.input
  local isPremultiplied = not (Input.factsOf(source.texture).isImage or isStraight[source.texture])
  self:open("main", source)
  local program = glsl.activate(SPREAD, "")
  glsl.bind(program, "picture", source, "nearest")
  settings[1], settings[2] = 1 / source.width, 1 / source.height
  settings[3], settings[4] = isPremultiplied and 1 or 0, GAMMA_CORRECT and 1 or 0
  program:send(settings)
  quad.draw(0, 0, source.width, source.height)
  self:open("mask", source)
  glsl.bind(glsl.activate(MASK, ""), "picture", source, "nearest")
  quad.draw(0, 0, source.width, source.height)
  self:run("main", playbacks, request)
  self:run("mask", playbacks, request)
  self:runReferences(playbacks, request, source)

  local outputs, picture = self.outputs, self.outputs.main
  self:sizeCanvas(placement)
  love.graphics.setCanvas(self.canvas)
  program = glsl.activate(COMPOSE, "")
  for chain, output in pairs(outputs) do
    glsl.bind(program, chain == "main" and "picture" or chain, output, "nearest")
  end
  settings[1], settings[2] = 1 / picture.width, 1 / picture.height
  settings[3], settings[4] = premultiplies and 1 or 0, (picture.encoded and 1 or 0) + (GAMMA_CORRECT and 1 or 0)
  program:send(settings)
  quad.draw(0, 0, self.canvas:getDimensions())
  isStraight[self.canvas] = not premultiplies
  return self.canvas
end

function Layer:release()
  glsl.unbind()
  self:releaseCanvas()
  for _, input in pairs(self.inputs) do
    input:release()
  end
end

return Layer
