#version 450
// Reads beyond the edges of the source and of one picture in four sampler states, one in each quarter.

#include "../../include/vertex.inc"
layout(set = 0, binding = 2) uniform sampler2D Border;
layout(set = 0, binding = 3) uniform sampler2D Edge;
layout(set = 0, binding = 4) uniform sampler2D Repeat;
layout(set = 0, binding = 5) uniform sampler2D Mirror;

void main() {
    vec2 at = fract(2.0 * uv) * 2.5 - 0.75;
    vec4 top = uv.x < 0.5 ? texture(Border, at) : texture(Edge, at);
    vec4 bottom = uv.x < 0.5 ? texture(Repeat, at) : texture(Mirror, at);
    vec4 tile = uv.y < 0.5 ? top : bottom;
    vec4 source = texture(Source, uv * 1.5 - 0.25);
    FragColor = vec4(0.5 * tile.rgb + 0.3 * source.rgb + 0.1 * (tile.a + source.a), 1.0);
}
