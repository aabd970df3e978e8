-- A target whose format the device lacks, as 8-bit planes. It has the methods of a Surface that an executor calls.
local import = ...
local glsl = import("glsl") ---@type shaderfx.glsl
local quad = import("quad") ---@type shaderfx.quad
local rules = import("rules") ---@type shaderfx.Rules
local Surface = import("surface") ---@type shaderfx.Surface

local CODE = rules.codecs .. [[
SAMPLER plane;
uniform vec4 plane_size;

vec4 read_texel(vec2 at) { return decode_plane(SAMPLE(plane, (at + 0.5) / plane_size.xy)); }

void effect() {
#ifdef UNPACK
  vec4 value = clamp(decode_plane(SAMPLE(plane, VaryingTexCoord.xy)), 0.0, 1.0);
  love_PixelColor = to_bytes(CODEC_BITS == 32 ? value.xxxx : CODEC_BITS == 16 ? value.xyxy : value) / 255.0;
#elif defined(CODEC_UINT) || defined(CODEC_SINT)
  love_PixelColor = read_texel(floor(VaryingTexCoord.xy * plane_size.xy + 0.01));
#else
  vec2 at = VaryingTexCoord.xy * plane_size.xy - 0.5, weight = fract(at), low = floor(at), high = low + 1.0;
  vec4 top = mix(read_texel(low), read_texel(vec2(high.x, low.y)), weight.x);
  love_PixelColor = encode_plane(mix(top, mix(read_texel(vec2(low.x, high.y)), read_texel(high), weight.x), weight.y));
#endif
}
]]

---@class shaderfx.PackedSurface: shaderfx.Size
---@field storage shaderfx.Storage Of each plane.
---@field packing shaderfx.Packing
---@field planes shaderfx.Surface[] In the order of `packing.planes`.
---@field private textures love.Canvas[] Likewise.
---@field private defines string Of its codec.
---@field private picture shaderfx.Surface
local PackedSurface = { lastMipLevel = Surface.lastMipLevel }
PackedSurface.__index = PackedSurface

---@type shaderfx.Vector
local planeSize = { 0, 0, 0, 0, name = "plane_size" }

---@param storage shaderfx.Storage
---@param packing shaderfx.Packing
---@return shaderfx.PackedSurface
function PackedSurface.new(storage, packing)
  local self = { width = 0, height = 0, storage = storage, packing = packing, planes = {}, textures = {} }
  self.defines = ("#define CODEC_%s\n#define CODEC_BITS %d\n"):format(packing.component_type:upper(), packing.bit_count)
  self.picture = Surface.new(storage)
  for index = 1, #packing.planes do
    self.planes[index] = Surface.new(storage)
  end
  return setmetatable(self, PackedSurface)
end

---@param width integer
---@param height integer
---@return boolean changed
function PackedSurface:resize(width, height)
  local hasChanged = false
  for index, plane in ipairs(self.planes) do
    hasChanged = plane:resize(width, height) or hasChanged
    self.textures[index] = plane.texture --[[@as love.Canvas]]
  end
  self.width, self.height = width, height
  return hasChanged
end

function PackedSurface:clear()
  for _, plane in ipairs(self.planes) do
    plane:clear()
  end
end

---Its mip levels are in its readers' atlases.
function PackedSurface.updateMipmaps() end

---Makes some planes the active targets.
---@param first integer
---@param count integer At most.
---@return integer planes The value of the uniform `Planes`.
function PackedSurface:activatePlanes(first, count)
  local last, digits = math.min(first + count - 1, #self.planes), 0
  love.graphics.setCanvas(unpack(self.textures, first, last))
  for index = last, first, -1 do
    digits = 4 * digits + self.packing.planes[index]
  end
  return digits
end

---Draws the next mip level of a plane.
---@param source shaderfx.Surface
---@param target shaderfx.Surface
function PackedSurface:downsample(source, target)
  love.graphics.setCanvas(target.texture)
  local program = glsl.activate(CODE, self.defines)
  glsl.bind(program, "plane", source, "nearest")
  planeSize[1], planeSize[2] = source.width, source.height
  program:send(planeSize)
  quad.draw(0, 0, target.width, target.height)
end

---Decodes it into 8 bits a channel. A channel that is not stored is 0. The active target changes.
---@return shaderfx.Surface
function PackedSurface:toPlain()
  local packing = self.packing
  self.picture:resize(self.width, self.height)
  self.picture:clear()
  local program = glsl.activate(CODE, self.defines .. "#define UNPACK\n")
  for index, plane in ipairs(self.planes) do
    local first = packing.planes[index] * packing.channels_per_plane
    local last = math.min(first + packing.channels_per_plane, packing.channel_count) - 1
    love.graphics.setColorMask(first == 0, first <= 1 and last >= 1, first <= 2 and last >= 2, last == 3)
    glsl.bind(program, "plane", plane, "nearest")
    quad.draw(0, 0, self.width, self.height)
  end
  love.graphics.setColorMask(true, true, true, true)
  return self.picture
end

function PackedSurface:release()
  for _, plane in ipairs(self.planes) do
    plane:release()
  end
  self.picture:release()
  self.width, self.height, self.textures = 0, 0, {}
end

return PackedSurface
