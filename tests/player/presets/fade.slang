#version 450
// Black until the game gives it light, and in every sub-frame but the first.
#pragma shaderfx input LIGHT
layout(set = 0, binding = 0) uniform Block { mat4 MVP; float LIGHT; uint CurrentSubFrame; } block;

#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out vec2 uv;
void main() { gl_Position = block.MVP * Position; uv = TexCoord; }

#pragma stage fragment
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(set = 0, binding = 1) uniform sampler2D Source;
void main() { colour = texture(Source, uv) * (block.CurrentSubFrame == 1u ? block.LIGHT : 0.0); }
