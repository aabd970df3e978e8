#version 450
// Leaves values below 0 and above 1, which only a float target keeps.

#include "../../include/vertex.inc"

void main() { FragColor = vec4(texture(Source, uv).rgb * 16.0 - 8.0, 1.0); }
