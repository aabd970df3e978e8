-- What a `fixed_function` block reads and calls. It draws as the console would, with a mesh and blend modes.
local import = ...
local glsl = import("glsl") ---@type shaderfx.glsl

local graphics = love.graphics

local SHORTEST_STRIP, LONGEST_STRIP, LONGEST_ON_PVR = 3, 16, 8
local LETTERS = { "_x", "_y", "_z", "_w" }
local CORNERS = { { 0, 0 }, { 1, 0 }, { 0, 1 }, { 1, 1 } }
local SCALES = { MODULATE = 1, MODULATE_X2 = 2, MODULATE_X4 = 4 }

local COMBINER = [[
SAMPLER MainTex;
uniform vec4 settings; // The offset colour, and the scale or the gain.

void effect() {
  vec2 uv = VaryingTexCoord.xy / VaryingTexCoord.z;
#ifdef REPEAT
  uv.x = fract(uv.x);
#endif
  vec4 texel = SAMPLE(MainTex, uv), colour = VaryingColor;
  vec4 result = vec4(colour.rgb, texel.a * colour.a);
#if defined(SCALED)
  result.rgb = texel.rgb * colour.rgb * settings.a + settings.rgb;
#elif defined(TINT_MIX)
  result = vec4(mix(texel.rgb, colour.rgb, colour.a), 1.0);
#elif defined(LUMA_RAMP)
  result.rgb = mix(colour.rgb, settings.rgb, clamp(settings.a * dot(texel.rgb, vec3(0.299, 0.587, 0.114)), 0.0, 1.0));
#endif
  love_PixelColor = clamp(result, 0.0, 1.0);
}
]]
local DEFINES = { SILHOUETTE = "", TINT_MIX = "#define TINT_MIX\n", LUMA_RAMP = "#define LUMA_RAMP\n" }
local SCALED = "#define SCALED\n"
-- A strip's vertices hold u * q, v * q and q. The named fields are LÖVE 12's.
local VERTEX_FORMAT = {
  { "VertexPosition", "float", 2, format = "floatvec2", location = 0 },
  { "VertexTexCoord", "float", 3, format = "floatvec3", location = 1 },
  { "VertexColor", "byte", 4, format = "unorm8vec4", location = 2 },
}

---@alias shaderfx.VertexSetter fun(self: shaderfx.BlockContext, index: integer, ...: number)

---@class shaderfx.BlockContext
---@field COLOR number[] Like the next five, by its name in a block.
---@field texel_size number[]
---@field quad_origin number[]
---@field quad_axis_x number[]
---@field quad_axis_y number[]
---@field quad_tex_rect number[]
---@field hasQ boolean? The next strip is interpolated in perspective.
---@field has_texel_size boolean
---@field uv number[] The sprite's corner in its texture, and its size there.
---@field texture love.Texture?
---@field mode love.BlendMode Like the next, the game's.
---@field alphaMode love.BlendAlphaMode
---@field isSet table<string, boolean> For each uniform.
---@field mesh love.Mesh
---@field strip_position shaderfx.VertexSetter
---@field strip_uv shaderfx.VertexSetter
---@field strip_color shaderfx.VertexSetter
---@field strip_q shaderfx.VertexSetter
---@field private console string
---@field private values table<string, number>
---@field private longest integer
---@field private strip number[][] Each vertex has a position, texture coordinates, a colour and q.
local Context = {}
Context.__index = Context

---@param console string
---@param values table<string, number> Of the parameters.
---@return shaderfx.BlockContext
function Context.new(console, values)
  local self = { console = console, values = values, isSet = {}, strip = {}, uv = {}, quad_tex_rect = {} }
  self.COLOR, self.texel_size, self.quad_origin, self.quad_axis_x, self.quad_axis_y = {}, {}, {}, { 0, 0 }, { 0, 0 }
  self.longest = console == "pvr" and LONGEST_ON_PVR or LONGEST_STRIP
  self.mesh = graphics.newMesh(VERTEX_FORMAT, LONGEST_STRIP, "strip", "stream")
  for index = 1, self.longest do
    self.strip[index] = { 0, 0, 0, 0, 1, 1, 1, 1, 1 }
  end
  return setmetatable(self, Context)
end

---@param name string
---@param part integer From 1.
---@return number
function Context:uniform(name, part)
  return self.values[name .. LETTERS[part]] or 0
end

---@param name string
---@return boolean
function Context:has_uniform(name)
  for part = 1, #LETTERS do
    if self:uniform(name, part) ~= 0 then
      return true
    end
  end
  return self.isSet[name] or false
end

for name, before in pairs({ strip_position = 0, strip_uv = 2, strip_color = 4, strip_q = 8 }) do
  Context[name] = function(self, index, ...)
    local vertex = self.strip[index + 1]
    self.hasQ = self.hasQ or name == "strip_q"
    for part = 1, vertex and select("#", ...) or 0 do
      vertex[before + part] = select(part, ...)
    end
  end
end

---@param channel number
---@return number held To what 8 bits keep.
local function byte(channel)
  return channel > 0 and math.floor(math.min(channel, 1) * 255 + 0.5) / 255 or 0
end

---@type shaderfx.Vector
local settings = { name = "settings" }

---Sets the shader, if the pass needs one.
---@private
---@param pass shaderfx.BlockPass
---@param hasQ boolean?
---@return number[]? colour What takes the place of every vertex's red, green and blue.
function Context:combine(pass, hasQ)
  local tev, offset = self.console == "pvr" and "MODULATE" or pass.tev, pass.offset_color
  local isOnlyOffset = SCALES[tev] and pass.has_offset and self.console == "gx"
  if tev == "MODULATE" and not (pass.has_offset or pass.texture_repeat or hasQ) then
    return graphics.setShader()
  end
  local defines = DEFINES[isOnlyOffset and "SILHOUETTE" or tev] or SCALED
  local program = glsl.activate(COMBINER, pass.texture_repeat and defines .. "#define REPEAT\n" or defines)
  if program:has(settings.name) then
    settings[1], settings[2], settings[3] = byte(offset[1]), byte(offset[2]), byte(offset[3])
    settings[4] = SCALES[tev] or pass.luma_gain[1]
    program:send(settings)
  end
  return isOnlyOffset and offset or nil
end

---@private
---@param pass shaderfx.BlockPass
---@param count integer Of the mesh's vertices.
---@param isTextured boolean
function Context:draw(pass, count, isTextured)
  if pass.blend == "MATERIAL" then
    graphics.setBlendMode(self.mode, self.alphaMode)
  elseif pass.blend == "ADD" then
    graphics.setBlendMode("add", self.console == "gx" and "premultiplied" or "alphamultiply")
  elseif pass.blend == "OPAQUE" then
    graphics.setBlendMode("replace", "premultiplied")
  else
    graphics.setBlendMode("alpha", "alphamultiply")
  end
  self.mesh:setTexture(isTextured and self.texture or nil)
  self.mesh:setDrawRange(1, count)
  graphics.draw(self.mesh)
end

---@param pass shaderfx.BlockPass
function Context:submit_quad(pass)
  local colour, uv, origin, shift = self:combine(pass) or pass.color, self.uv, self.quad_origin, pass.screen_offset
  local red, green, blue, alpha = byte(colour[1]), byte(colour[2]), byte(colour[3]), byte(pass.color[4])
  for index, corner in ipairs(CORNERS) do
    local x = origin[1] + shift[1] + corner[1] * self.quad_axis_x[1]
    local y = origin[2] + shift[2] + corner[2] * self.quad_axis_y[2]
    self.mesh:setVertex(index, x, y, uv[1] + corner[1] * uv[3], uv[2] + corner[2] * uv[4], 1, red, green, blue, alpha)
  end
  self:draw(pass, #CORNERS, true)
end

---@param pass shaderfx.BlockPass
---@param count integer
---@param isShaded boolean
function Context:submit_strip(pass, count, isShaded)
  local hasQ = self.hasQ
  count, self.hasQ = math.min(count, self.longest), false
  if count < SHORTEST_STRIP then
    return
  end
  local isTextured = not isShaded or pass.tev == "TINT_MIX"
  graphics.setShader()
  local flat = isTextured and self:combine(pass, hasQ) or pass.color
  for index = 1, count do
    local x, y, u, v, red, green, blue, alpha, q = unpack(self.strip[index])
    q = hasQ and q or 1
    if not isShaded then
      red, green, blue, alpha = flat[1], flat[2], flat[3], pass.color[4]
    end
    self.mesh:setVertex(index, x, y, u * q, v * q, q, byte(red), byte(green), byte(blue), byte(alpha))
  end
  self:draw(pass, count, isTextured)
end

return Context
