#version 450
// gl_FragCoord, to the pixel.
#include "../include/vertex.inc"

void main() {
    FragColor = vec4(step(0.25, abs(mod(gl_FragCoord.xy, 32.0) - 0.5)), floor(gl_FragCoord.y / 96.0) / 3.0, 1.0);
}
