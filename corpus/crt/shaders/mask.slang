#version 450
// Lays the slot mask over the picture, pixel for pixel, and turns light back into a signal.

#pragma parameter MASK "Mask strength" 0.4 0.0 1.0 0.05
#pragma parameter GAIN "Brightness" 1.3 0.5 2.5 0.05

layout(push_constant) uniform Push { vec4 OutputSize; vec4 MaskSize; float MASK, GAIN; } push;

#include "../../include/vertex.inc"
#include "../../include/colour.inc"
layout(set = 0, binding = 2) uniform sampler2D Mask;

void main() {
    vec3 slots = 2.0 * texture(Mask, uv * push.OutputSize.xy * push.MaskSize.zw).rgb;
    FragColor = vec4(to_signal(texture(Source, uv).rgb * mix(vec3(1.0), slots, push.MASK) * push.GAIN), 1.0);
}
