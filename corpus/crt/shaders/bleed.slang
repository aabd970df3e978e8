#version 450
// Colour has less bandwidth than brightness, so it smears along the line.

#pragma parameter BLEED "Colour bleed" 0.5 0.0 1.0 0.05

layout(push_constant) uniform Push { vec4 SourceSize; float BLEED; } push;

#include "../../include/vertex.inc"
#include "signal.inc"

void main() {
    vec2 stride = vec2(1.25 * push.SourceSize.z, 0.0);
    vec3 ycc = texture(Source, uv).rgb;
    vec2 around = 0.5 * (texture(Source, uv - stride).gb + texture(Source, uv + stride).gb);
    FragColor = vec4(to_rgb(vec3(ycc.x, mix(ycc.yz, around, 0.6 * push.BLEED))), 1.0);
}
