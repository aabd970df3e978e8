#version 450
// The picture upside down, and dark for light, in the middle half of a grey frame.
#pragma parameter SHIFT "Shift" 0 -1 1 0.1
layout(set = 0, binding = 0) uniform Block { mat4 MVP; float SHIFT; } block;

#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out vec2 uv;
void main() { gl_Position = block.MVP * Position; uv = TexCoord; }

#pragma stage fragment
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(set = 0, binding = 1) uniform sampler2D Source;
void main() {
    vec2 at = vec2(uv.x * 2.0 - 0.5 - block.SHIFT, 1.5 - uv.y * 2.0);
    colour = vec4(at == clamp(at, 0.0, 1.0) ? 1.0 - texture(Source, at).rgb : vec3(0.5), 1.0);
}
