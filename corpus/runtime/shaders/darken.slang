#version 450
// Leaves values that eight linear bits would crush, and some beyond 1 that the target must clamp.

#include "../../include/vertex.inc"

void main() { FragColor = vec4(texture(Source, uv).rgb * (uv.y < 0.25 ? 2.0 : 0.04), 1.0); }
