#version 450
// Undoes darken.slang.

#include "../../include/vertex.inc"

void main() { FragColor = vec4(texture(Source, uv).rgb * (uv.y < 0.25 ? 0.5 : 25.0), 1.0); }
