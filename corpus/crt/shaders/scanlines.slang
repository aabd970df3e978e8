#version 450
// Draws the lines on the tube. A brighter beam is a wider one.

#pragma parameter THIN "Beam width, dark" 0.24 0.15 0.6 0.01
#pragma parameter THICK "Beam width, bright" 0.34 0.15 0.6 0.01

layout(push_constant) uniform Push { vec4 SourceSize; float THIN, THICK, CURVATURE; } push;

#include "../../include/vertex.inc"
#include "glass.inc"

vec3 beam(vec2 at, float line) {
    vec3 light = texture(Source, vec2(at.x, line * push.SourceSize.w)).rgb;
    vec3 width = mix(vec3(push.THIN), vec3(push.THICK), sqrt(light));
    vec3 away = (at.y * push.SourceSize.y - line) / width;
    return light * exp(-0.5 * away * away) * 0.3 / width;
}

void main() {
    vec2 at = on_tube(uv, push.CURVATURE);
    float above = floor(at.y * push.SourceSize.y - 0.5) + 0.5;
    FragColor = vec4(beam(at, above) + beam(at, above + 1.0), 1.0);
}
