#version 450
// Adds a fifth of this frame to what a later pass drew in the frame before.

#include "../../include/vertex.inc"
layout(set = 0, binding = 2) uniform sampler2D SumFeedback;

void main() { FragColor = vec4(0.2 * texture(Source, uv).rgb + texture(SumFeedback, uv).rgb, 1.0); }
