#version 450
// Explicit levels and gradients, on a texture with mip levels and on one without.
#include "../include/vertex.inc"

layout(set = 0, binding = 2) uniform sampler2D Tiles;

void main() {
    vec2 at = (floor(uv * 16.0) + 0.3) / 16.0;
    int level = int(uv.x * 4.0);
    if (uv.y < 0.25) FragColor = textureLod(Source, at, float(level));
    else if (uv.y < 0.5) FragColor = texelFetch(Tiles, ivec2(at * vec2(textureSize(Tiles, level))), level);
    else if (uv.y < 0.75) FragColor = textureGrad(Tiles, at, vec2(exp2(level) / textureSize(Tiles, 0).x, 0.0), vec2(0.0));
    else FragColor = textureLodOffset(Tiles, at, level + 0.5, ivec2(1, 0)) * textureQueryLevels(Tiles) / 8.0;
}
