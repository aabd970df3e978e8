#version 450
// texelFetch and offsets, which ignore and obey the filter.
#include "../include/vertex.inc"

void main() {
    ivec2 at = ivec2(uv * 20.0) * 6 + 4;
    vec4 fetched = uv.x < 0.5 ? texelFetch(Source, at, 0) : texelFetchOffset(Source, at, 0, ivec2(3, -2));
    vec4 moved = textureOffset(Source, floor(uv * 20.0) / 20.0, ivec2(-4, 5));
    FragColor = uv.y < 0.5 ? fetched : moved;
}
