#version 450
// The beam's spot as it sweeps one line, at the screen's width.

#pragma parameter SHARPNESS "Beam sharpness" 2.2 1.0 6.0 0.2

layout(push_constant) uniform Push { vec4 PhosphorSize; float SHARPNESS; } push;

#include "../../include/vertex.inc"
layout(set = 0, binding = 2) uniform sampler2D Phosphor;

void main() {
    float x = uv.x * push.PhosphorSize.x;
    vec4 sum = vec4(0.0);
    for (int tap = -1; tap <= 2; tap++) {
        float centre = floor(x - 0.5) + float(tap) + 0.5;
        float weight = exp(-push.SHARPNESS * (x - centre) * (x - centre));
        sum += weight * vec4(texture(Phosphor, vec2(centre * push.PhosphorSize.z, uv.y)).rgb, 1.0);
    }
    FragColor = sum / sum.a;
}
