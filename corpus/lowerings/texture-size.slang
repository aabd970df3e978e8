#version 450
// textureSize, also through a function's sampler parameter.
#include "../include/vertex.inc"

layout(set = 0, binding = 2) uniform sampler2D Tiles;

vec2 size_of(sampler2D image) { return vec2(textureSize(image, 0)); }

void main() {
    FragColor = vec4(uv.x < 0.5 ? size_of(Source) / 255.0 : size_of(Tiles) / 100.0, 0.5, 1.0);
}
