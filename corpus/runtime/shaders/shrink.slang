#version 450
// Reads the source at a quarter of its size, so that the hardware picks mip level 2.

layout(push_constant) uniform Push { vec4 SourceSize, OutputSize; } push;

#include "../../include/vertex.inc"

void main() { FragColor = texture(Source, 4.0 * uv * push.OutputSize.xy * push.SourceSize.zw); }
