#version 450
// Non-square matrices, and the matrix built-ins.
#include "../include/vertex.inc"

void main() {
    vec2 at = floor(uv * 4.0) / 4.0;
    mat3x2 wide = mat3x2(at, 0.5, 0.25, at.yx);
    wide[int(at.x * 3.0)] += 0.125;
    mat3 square = transpose(wide) * wide + mat3(1.0);
    vec2 pair = wide * inverse(square)[0] + vec3(0.3) * outerProduct(vec3(at, 0.2), at) * 0.5;
    FragColor = vec4(pair, determinant(square) / 8.0, 1.0);
}
