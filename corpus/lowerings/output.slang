#version 450
// An output that is written early, twice and in part; discard; and names that LÖVE or GLSL take.
#include "../include/vertex.inc"

float number = uv.x < 0.5 ? 0.25 : 0.75;

vec4 position(float Texel) { return vec4(Texel); }
vec4 effect(vec4 love_Canvases) { return love_Canvases.bgra; }

void paint(float PIXEL) {
    FragColor.r = PIXEL;
    if (uv.y < 0.25) return;
    FragColor.g += 0.25;
}

void main() {
    FragColor = effect(position(number) * vec4(1.0, 0.5, 0.25, 1.0));
    paint(1.0 - number);
    if (uv.y < 0.5) return;
    if (uv.y > 0.75 && uv.x > 0.5) discard;
    FragColor *= 0.5;
}
