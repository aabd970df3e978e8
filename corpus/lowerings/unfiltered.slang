#version 450
// Reads only the chequerboard's zeros into red and green, where the least leak shows.
#include "../include/vertex.inc"

void main() {
    ivec2 at = ivec2(uv * vec2(482.0, 125.0) + 0.1) * 2;
    vec2 corner = vec2(at + 1) / vec2(textureSize(Source, 0));
    float fetched = texelFetch(Source, at, 0).x, gathered = textureGather(Source, corner).w;
    FragColor = vec4(fetched * 1e3, gathered * 1e3, texture(Source, corner).x / 60000.0 * uv.x, 1.0);
}
