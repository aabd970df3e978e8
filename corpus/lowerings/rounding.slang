#version 450
// round at the halves, and the other float built-ins of GLSL 3.
#include "../include/vertex.inc"

void main() {
    float x = floor(uv.x * 16.0) * 0.5 - 4.0, whole;
    float fraction = modf(x, whole);
    FragColor = vec4(round(x) / 8.0, fma(whole, 0.1, fraction * 0.2), tanh(x) * 0.5, 0.5) + 0.5;
}
