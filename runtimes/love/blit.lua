-- Copies textures.
local import = ...
local glsl = import("glsl") ---@type shaderfx.glsl
local quad = import("quad") ---@type shaderfx.quad
local Surface = import("surface") ---@type shaderfx.Surface

local CODE = [[
SAMPLER picture;
#ifdef MARGIN
uniform vec4 tile; // Width, height, whether it repeats, whether it has a border.
#endif

void effect() {
#ifdef MARGIN
  vec2 texel = floor(VaryingTexCoord.xy * (tile.xy + 2.0)) - 1.0;
  vec2 beyond = texel - clamp(texel, vec2(0.0), tile.xy - 1.0);
  texel -= beyond * mix(vec2(1.0), tile.xy, tile.z);
  vec4 colour = SAMPLE(picture, (texel + 0.5) / tile.xy);
  if (tile.w > 0.0 && beyond != vec2(0.0)) colour = vec4(0.0);
#else
  vec4 colour = SAMPLE(picture, VaryingTexCoord.xy);
#endif
#ifdef OPAQUE
  colour = vec4(clamp(colour.rgb, 0.0, 1.0), 1.0);
#endif
#ifdef ENCODE
  colour.rgb = encode(max(colour.rgb, 0.0));
#endif
#ifdef DECODE
  colour.rgb = decode(colour.rgb);
#endif
#ifdef DECODE_AGAIN
  colour.rgb = decode(colour.rgb);
#endif
#ifdef ROUND
  colour = floor(clamp(colour, 0.0, 1.0) * 255.0 + 0.5) / 255.0;
#endif
  love_PixelColor = colour;
}
]]

---@class shaderfx.blit
local blit = {
  COPY = "",
  ENCODE = "#define ENCODE\n",
  DECODE = "#define DECODE\n",
  ---Opaque copies, by how many times they decode sRGB.
  OPAQUE = {
    [0] = "#define OPAQUE\n",
    "#define OPAQUE\n#define DECODE\n",
    "#define OPAQUE\n#define DECODE\n#define DECODE_AGAIN\n",
  },
}

---@param surface shaderfx.Surface A last pass's output.
---@param toLinear boolean
---@return string variant
function blit.opaque(surface, toLinear)
  return blit.OPAQUE[(surface.encoded and 1 or 0) + (toLinear and 1 or 0)]
end

---@type shaderfx.Vector
local tile = { name = "tile" }

---@param variant string
---@param source shaderfx.Surface
---@param filter shaderfx.Filter
---@return shaderfx.Program
local function activate(variant, source, filter)
  local program = glsl.activate(CODE, variant)
  glsl.bind(program, "picture", source, filter)
  return program
end

---@param variant string
---@return boolean
function blit.isCompiled(variant)
  return glsl.isCompiled(CODE, variant)
end

---Stretches `source` over a rectangle of the active target.
---@param variant string
---@param source shaderfx.Surface
---@param filter shaderfx.Filter
---@param x number
---@param y number
---@param width number
---@param height number
---@param rotation integer? Quarter turns, anticlockwise.
function blit.draw(variant, source, filter, x, y, width, height, rotation)
  activate(variant, source, filter)
  quad.draw(x, y, width, height, rotation)
end

---Stretches `source` over all of `target`.
---@param variant string
---@param source shaderfx.Surface
---@param filter shaderfx.Filter
---@param target shaderfx.Surface
function blit.fill(variant, source, filter, target)
  love.graphics.setCanvas(target.texture)
  variant = target.storage.rounded and variant .. "#define ROUND\n" or variant
  blit.draw(variant, source, filter, 0, 0, target.width, target.height)
end

---Copies `source` to (x, y) of the active target, inside one texel of what `wrapMode` gives beyond its edges.
---@param source shaderfx.Surface
---@param wrapMode string The preset's name.
---@param x integer
---@param y integer
function blit.withMargin(source, wrapMode, x, y)
  local program = activate("#define MARGIN\n", source, "nearest")
  tile[1], tile[2] = source.width, source.height
  tile[3], tile[4] = wrapMode == "repeat" and 1 or 0, wrapMode == "clamp_to_border" and 1 or 0
  program:send(tile)
  quad.draw(x - 1, y - 1, source.width + 2, source.height + 2)
end

---The bytes of a surface that stands for 8 bits a channel.
---@param surface shaderfx.Surface
---@return love.ImageData
function blit.readBytes(surface)
  if not surface.storage.rounded then
    return surface:read()
  end
  -- WebGL 1 reads back only bytes, and LÖVE has only sRGB targets of those there. Encoding undoes the decoding.
  local bytes = Surface.new({ format = "srgba8" })
  bytes:resize(surface.width, surface.height)
  blit.fill(blit.DECODE, surface, "nearest", bytes)
  local pixels = bytes:read()
  bytes:release()
  return pixels
end

return blit
