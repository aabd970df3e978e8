// Writes all four channels, some beyond 1. The target's format decides what is kept.

#include "../../include/vertex.inc"
layout(set = 0, binding = 2) uniform sampler2D Original;

void main() { FragColor = vec4(texture(Original, uv).rgb * 1.5, 0.0); }
