#version 450
// Shows all four channels of three earlier passes, side by side.

#include "../../include/vertex.inc"
layout(set = 0, binding = 2) uniform sampler2D PassOutput0;
layout(set = 0, binding = 3) uniform sampler2D PassOutput1;

void main() {
    vec4 kept = uv.x < 0.3 ? texture(PassOutput0, uv) : uv.x < 0.6 ? texture(PassOutput1, uv) : texture(Source, uv);
    FragColor = vec4(0.5 * kept.rgb + 0.25 * kept.a, 1.0);
}
