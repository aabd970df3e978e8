#version 450
// textureGather, with offsets, and projection.
#include "../include/vertex.inc"

layout(set = 0, binding = 2) uniform sampler2D Tiles;

void main() {
    vec2 at = (floor(uv * 16.0) + 0.3) / 13.0;
    if (uv.y < 0.25) FragColor = textureGather(Tiles, at, 1);
    else if (uv.y < 0.5) FragColor = textureGatherOffset(Tiles, at, ivec2(2, -1)).wzyx;
    else if (uv.y < 0.75) FragColor = textureGatherOffset(Tiles, at, ivec2(at * 5.0), 2);
    else FragColor = textureProj(Tiles, vec4(at * 3.0, 9.0, 3.0));
}
