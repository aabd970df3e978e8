#version 450
// The optimiser gives it a table of the input's size, with a margin.
layout(set = 0, binding = 0) uniform Block { mat4 MVP; vec4 SourceSize; } block;
#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out vec2 uv;
void main() { gl_Position = block.MVP * Position; uv = TexCoord; }
#pragma stage fragment
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(set = 0, binding = 1) uniform sampler2D Source;
void main() {
    color = vec4(0.0);
    for (int i = 0; i < 4; i++) color += pow(texture(Source, uv + float(i) * block.SourceSize.zw), vec4(2.2)) / 4.0;
}
