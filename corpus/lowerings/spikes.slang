#version 450
// A chequerboard of 0 and 60,000.
#include "../include/vertex.inc"

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    FragColor = vec4((at.x + at.y) % 2 * 60000);
}
