#version 450
// A slow LCD, whose crystals move part of the way to each new frame: faster to dark than to light.

#pragma parameter RISE "Lag towards light" 0.6 0.0 0.95 0.05
#pragma parameter FALL "Lag towards dark" 0.35 0.0 0.95 0.05

layout(push_constant) uniform Push { float RISE, FALL; } push;

#include "../include/vertex.inc"
layout(set = 0, binding = 2) uniform sampler2D PassFeedback0;

void main() {
    vec3 wanted = texture(Source, uv).rgb;
    vec4 shown = texture(PassFeedback0, uv);
    // Feedback starts transparent, so the first frame has no lag.
    vec3 lag = shown.a * mix(vec3(push.FALL), vec3(push.RISE), step(shown.rgb, wanted));
    // Moving by at least one 8-bit step keeps a ghost from staying for ever.
    vec3 left = shown.rgb - wanted;
    FragColor = vec4(wanted + sign(left) * max(abs(left) * lag - 1.0 / 255.0, 0.0), 1.0);
}
