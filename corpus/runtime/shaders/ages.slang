#version 450
// Red from this frame, green from the one before, and blue from the one before that.

#include "../../include/vertex.inc"
layout(set = 0, binding = 2) uniform sampler2D OriginalHistory1;
layout(set = 0, binding = 3) uniform sampler2D OriginalHistory2;

void main() {
    FragColor = vec4(texture(Source, uv).r, texture(OriginalHistory1, uv).g, texture(OriginalHistory2, uv).b, 1.0);
}
