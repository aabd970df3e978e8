#version 450
#pragma parameter RED "Red" 0.2 0.0 1.0 0.2
layout(set = 0, binding = 0) uniform Block { mat4 MVP; vec4 OutputSize; float RED; } block;
#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out vec2 uv;
void main() { gl_Position = block.MVP * Position; uv = TexCoord; }
#pragma stage fragment
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(set = 0, binding = 1) uniform sampler2D SWATCH;
void main() { color = vec4(block.RED, block.OutputSize.x / 255.0, texture(SWATCH, uv).b, 1.0); }
