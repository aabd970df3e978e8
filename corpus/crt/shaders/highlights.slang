#version 450
// Keeps the light that is bright enough to scatter in the glass.

#pragma parameter THRESHOLD "Glow threshold" 0.15 0.0 0.9 0.05

layout(push_constant) uniform Push { float THRESHOLD; } push;

#include "../../include/vertex.inc"

void main() {
    vec3 light = texture(Source, uv).rgb;
    FragColor = vec4(light * smoothstep(0.0, 1.0, max(light.r, max(light.g, light.b)) - push.THRESHOLD), 1.0);
}
