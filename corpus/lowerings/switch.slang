#version 450
// switch: falling through, a default in the middle, and continue from a nested one.
#include "../include/vertex.inc"

void main() {
    vec3 colour = vec3(0.0);
    for (int i = 0; i < 2; i++) {
        switch (int(uv.x * 8.0) + i) {
        case 0: colour.r += 0.3;
        case 1: case 2: colour.g += 0.2; break;
        case 3: colour.b += 0.4;
        default:
            if (uv.y < 0.25) break;
            colour += 0.1;
        case 5:
            switch (uint(uv.y * 4.0)) {
            case 2u: continue;
            case 3u: FragColor = vec4(colour.bgr, 1.0); return;
            }
            colour.r += 0.25;
        }
        colour.b += 0.05;
    }
    FragColor = vec4(colour, 1.0);
}
