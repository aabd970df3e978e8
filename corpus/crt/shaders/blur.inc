// Nine Gaussian taps along AXIS, in five filtered reads.

layout(push_constant) uniform Push { vec4 OutputSize; } push;

#include "../../include/vertex.inc"

vec3 pair(float distance) {
    vec2 offset = AXIS * distance * push.OutputSize.zw;
    return texture(Source, uv - offset).rgb + texture(Source, uv + offset).rgb;
}

void main() { FragColor = vec4(0.227 * texture(Source, uv).rgb + 0.316 * pair(1.385) + 0.0705 * pair(3.231), 1.0); }
