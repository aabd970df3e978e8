#version 450
// The border of a texture with mip levels is as wide as half a texel of the level that is read.
#include "../include/vertex.inc"

layout(set = 0, binding = 2) uniform sampler2D Tiles;

void main() {
    vec2 at = vec2(uv.x, fract(uv.y * 4.0)) * 1.5 - 0.25;
    vec4 shrunk = texture(Tiles, uv * 40.0 - vec2(19.5, 4.5)), biased = texture(Tiles, uv * 1.5 - vec2(0.25, 0.6), 6.4);
    if (uv.y < 0.25) FragColor = shrunk;
    else if (uv.y < 0.5) FragColor = biased;
    else if (uv.y < 0.75) FragColor = textureGradOffset(Tiles, at, vec2(0.125, 0.0), vec2(0.0), ivec2(1, -1));
    else FragColor = textureLodOffset(Tiles, at, 2.5, ivec2(-1, 1));
}
