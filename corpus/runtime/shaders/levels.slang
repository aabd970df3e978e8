#version 450
// Above, whole mip levels of the source. Below, a lookup texture's levels, blended. Both reach beyond their edges.

#include "../../include/vertex.inc"
layout(set = 0, binding = 2) uniform sampler2D Tiles;

void main() {
    vec2 at = vec2(uv.x, fract(2.0 * uv.y)) * 1.25 - 0.125;
    FragColor = uv.y < 0.5 ? textureLod(Source, at, floor(uv.x * 8.0)) : textureLod(Tiles, at, uv.x * 5.0);
}
