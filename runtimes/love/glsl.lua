-- Compiles the player's own shaders, which no colour of the game's can tint.
local import = ...
local Program = import("program") ---@type shaderfx.Program

local VERTEX = [[

vec4 position(mat4 transform, vec4 corner) { return transform * corner; }
]]

local PRELUDE = [[

#ifdef GL_ES
precision LOVE_HIGHP_OR_MEDIUMP float;
#endif
// LOVE's own Texel and texture2D round to mediump.
#if __VERSION__ >= 130
#undef texture
#define SAMPLE texture
#else
#define SAMPLE texture2D
#endif
#define SAMPLER uniform LOVE_HIGHP_OR_MEDIUMP sampler2D

vec3 decode(vec3 c) { return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c)); }
vec3 encode(vec3 c) { return mix(c * 12.92, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c)); }
]]

---@class shaderfx.glsl
local glsl = {}

---By their code, and then by their defines.
---@type table<string, table<string, shaderfx.Program>>
local programs = {}

---@param code string
---@param defines string
---@return boolean
function glsl.isCompiled(code, defines)
  return programs[code] ~= nil and programs[code][defines] ~= nil
end

---Makes a shader the active one.
---@param code string A fragment stage's, with `void effect()`.
---@param defines string
---@return shaderfx.Program
function glsl.activate(code, defines)
  programs[code] = programs[code] or {}
  local program = programs[code][defines] or Program.compile({ vertex = VERTEX, fragment = PRELUDE .. code }, defines)
  programs[code][defines] = program
  love.graphics.setShader(program.shader)
  return program
end

---@param program shaderfx.Program The active one.
---@param name string
---@param surface shaderfx.Surface
---@param filter shaderfx.Filter
function glsl.bind(program, name, surface, filter)
  surface:setSampling(filter, "clamp", nil)
  program:bind(name, surface.texture)
end

---Lets go of the textures that the shaders last read.
function glsl.unbind()
  for _, variants in pairs(programs) do
    for _, program in pairs(variants) do
      program:unbind()
    end
  end
end

return glsl
