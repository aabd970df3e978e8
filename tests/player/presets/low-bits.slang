#version 450
// Shows the bits of two textures that a 16-bit float would lose.
#pragma shaderfx texture Map nearest clamp_to_border
layout(set = 0, binding = 0) uniform Block { mat4 MVP; } block;
#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out vec2 uv;
void main() { gl_Position = block.MVP * Position; uv = TexCoord; }
#pragma stage fragment
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(set = 0, binding = 1) uniform sampler2D Source;
layout(set = 0, binding = 2) uniform sampler2D Map;
void main() { color = vec4(mod(vec2(texture(Source, uv).r, texture(Map, uv).r), 256.0) / 255.0, 0.0, 1.0); }
