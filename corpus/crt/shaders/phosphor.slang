#version 450
// Turns the signal into light, which fades over the next frames: green last.

#pragma parameter AFTERGLOW "Afterglow" 0.12 0.0 0.45 0.01

layout(push_constant) uniform Push { float AFTERGLOW; } push;

#include "../../include/vertex.inc"
#include "../../include/colour.inc"
layout(set = 0, binding = 2) uniform sampler2D PhosphorFeedback;

void main() {
    vec3 fading = texture(PhosphorFeedback, uv).rgb * push.AFTERGLOW * vec3(0.8, 1.0, 0.6);
    FragColor = vec4(max(to_light(texture(Source, uv).rgb), fading), 1.0);
}
