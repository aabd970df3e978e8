#version 450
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
void main() { color = vec4(texture(Source, uv).r, texture(Source, uv).r, 0.0, 4.0) / 4.0; }
