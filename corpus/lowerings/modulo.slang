#version 450
// Integer %, and a uint uniform.
#include "../include/vertex.inc"

layout(push_constant) uniform Push { uint FrameCount; } push;

void main() {
    ivec2 cell = ivec2(uv * 8.0);
    FragColor = vec4(cell.x % 3 / 2.0, -cell.y % -3 / -2.0, (push.FrameCount + uint(cell.x)) % 4u / 3.0, 1.0);
}
