#version 450
// SPDX-License-Identifier: 0BSD
#pragma parameter KEEP "Share of the previous frame" 0.5 0.0 1.0 0.05
layout(set = 0, binding = 0) uniform Block { mat4 MVP; float KEEP; } block;
#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out vec2 uv;
void main() { gl_Position = block.MVP * Position; uv = TexCoord; }
#pragma stage fragment
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(set = 0, binding = 1) uniform sampler2D Source;
layout(set = 0, binding = 2) uniform sampler2D PassFeedback0;
void main() { colour = mix(texture(Source, uv), texture(PassFeedback0, uv), block.KEEP); }
