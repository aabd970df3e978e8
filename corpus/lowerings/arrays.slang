#version 450
// Arrays as values: constructed, copied, compared, returned, nested and in structs.
#include "../include/vertex.inc"

struct Ramp { float stops[3]; vec2 tint; };

const float WEIGHTS[2][3] = {{0.1, 0.4, 0.9}, {0.8, 0.5, 0.2}};

float[3] reversed(const float values[3]) { return float[](values[2], values[1], values[0]); }

Ramp dimmed(Ramp ramp) {
    for (int i = 0; i < 3; i++) ramp.stops[i] *= 0.5;
    return ramp;
}

void main() {
    ivec2 cell = ivec2(uv * vec2(4.0, 2.0)) % ivec2(3, 2);
    Ramp ramp = Ramp(WEIGHTS[cell.y], vec2(0.25, 0.75));
    Ramp both[2] = Ramp[](ramp, dimmed(ramp));
    ramp.stops = reversed(ramp.stops);
    bool same = reversed(ramp.stops) == WEIGHTS[0];
    FragColor = vec4(ramp.stops[cell.x], both[1].stops[cell.x], both[0].tint[int(same)], 1.0);
}
