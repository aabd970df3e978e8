#version 450
// Undoes widen.slang, into 32-bit floats.
#pragma format R32G32B32A32_SFLOAT

#include "../../include/vertex.inc"

void main() { FragColor = vec4((texture(Source, uv).rgb + 8.0) / 16.0, 1.0); }
