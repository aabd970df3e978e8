#version 450
// A 32-bit hash, which GLSL 1 computes in pairs of floats.
#include "../include/vertex.inc"

uint scramble(uint x) {
    x = (x ^ x >> 16) * 0x7feb352du;
    return x ^ x >> 15;
}

void main() {
    uvec2 cell = uvec2(uv * 8.0);
    uint noise = scramble(cell.x + scramble(cell.y));
    FragColor = vec4(unpackUnorm4x8(noise).xy, uintBitsToFloat(noise >> 9 | 0x3f800000u) - 1.0, 1.0);
}
