#version 450
// Adds the light that the glass scatters, and darkens the tube towards its rounded edge.

#pragma parameter BLOOM "Bloom" 0.16 0.0 1.0 0.02
#pragma parameter HALO "Halo" 0.1 0.0 1.0 0.02
#pragma parameter VIGNETTE "Vignette" 0.3 0.0 1.0 0.05
#pragma parameter CORNER "Corner radius" 0.04 0.01 0.2 0.01

layout(push_constant) uniform Push { float BLOOM, HALO, VIGNETTE, CORNER, CURVATURE; } push;

#include "../../include/vertex.inc"
#include "glass.inc"
layout(set = 0, binding = 2) uniform sampler2D Bloom;
layout(set = 0, binding = 3) uniform sampler2D Halo;

void main() {
    vec2 at = on_tube(uv, push.CURVATURE);
    vec3 light = texture(Source, uv).rgb + push.BLOOM * texture(Bloom, at).rgb + push.HALO * texture(Halo, at).rgb;
    vec2 out_from_centre = abs(at - 0.5);
    float inside = push.CORNER - length(max(out_from_centre - 0.5 + push.CORNER, 0.0));
    float shade = 1.0 - 2.0 * push.VIGNETTE * dot(out_from_centre, out_from_centre);
    FragColor = vec4(light * shade * smoothstep(0.0, 0.006, inside), 1.0);
}
