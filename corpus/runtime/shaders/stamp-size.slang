#version 450
// Draws a line every eight pixels of this target, and tints a corner by the sizes that it is told.

layout(push_constant) uniform Push { vec4 SourceSize, OriginalSize, OutputSize; } push;

#include "../../include/vertex.inc"

void main() {
    vec2 pixel = floor(uv * push.OutputSize.xy);
    vec3 colour = texture(Source, uv).rgb * (mod(pixel.x + pixel.y, 8.0) < 0.5 ? 0.6 : 1.0);
    vec3 sizes = mod(vec3(push.SourceSize.x, push.OriginalSize.y, push.OutputSize.y), 16.0) / 16.0;
    FragColor = vec4(max(pixel.x, pixel.y) < 24.0 ? mix(colour, sizes, 0.5) : colour, 1.0);
}
