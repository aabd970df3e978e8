#version 450
// A slow LCD, as a weighted mean of the last four frames. The trail ends after the fourth.

#pragma parameter PERSISTENCE "Persistence" 0.55 0.0 1.0 0.05

layout(push_constant) uniform Push { float PERSISTENCE; } push;

#include "../include/vertex.inc"
#include "../include/colour.inc"
layout(set = 0, binding = 2) uniform sampler2D OriginalHistory1;
layout(set = 0, binding = 3) uniform sampler2D OriginalHistory2;
layout(set = 0, binding = 4) uniform sampler2D OriginalHistory3;

void main() {
    float p = push.PERSISTENCE;
    vec4 weights = vec4(1.0, p, p * p, p * p * p);
    vec3 light = weights.x * to_light(texture(Source, uv).rgb)
               + weights.y * to_light(texture(OriginalHistory1, uv).rgb)
               + weights.z * to_light(texture(OriginalHistory2, uv).rgb)
               + weights.w * to_light(texture(OriginalHistory3, uv).rgb);
    FragColor = vec4(to_signal(light / dot(weights, vec4(1.0))), 1.0);
}
