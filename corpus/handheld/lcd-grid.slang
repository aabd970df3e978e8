#version 450
// A backlit LCD: red, green and blue stripes in each cell, and a dark gap between cells.
// Each is integrated over the screen's pixel, so no scale gives moire.

#pragma parameter GAP "Gap between cells" 0.18 0.0 0.5 0.02
#pragma parameter STRIPES "Subpixel strength" 0.45 0.0 1.0 0.05
#pragma parameter BACKLIGHT "Backlight bleed" 0.012 0.0 0.1 0.002
#pragma parameter SATURATION "Saturation" 0.85 0.0 1.5 0.05
#pragma parameter BRIGHTNESS "Brightness" 1.15 0.5 2.0 0.05

layout(push_constant) uniform Push {
    vec4 SourceSize;
    vec4 OutputSize;
    float GAP, STRIPES, BACKLIGHT, SATURATION, BRIGHTNESS;
} push;

#include "../include/vertex.inc"
#include "../include/colour.inc"

// The integral, from 0 to x, of a pulse that fills the first `duty` of every unit.
vec3 pulses(vec3 x, float duty) { return floor(x) * duty + min(fract(x), duty); }

// How much of a pixel of width `span` at x those pulses cover.
vec3 coverage(vec3 x, float span, float duty) {
    return (pulses(x + 0.5 * span, duty) - pulses(x - 0.5 * span, duty)) / span;
}

void main() {
    vec2 cell = uv * push.SourceSize.xy;
    vec2 span = push.SourceSize.xy * push.OutputSize.zw;

    // A pixel that straddles two cells mixes them by area.
    vec2 seam = floor(cell + 0.5);
    vec2 at = seam + clamp((cell - seam) / span, -0.5, 0.5);
    vec3 light = to_light(texture(Source, at * push.SourceSize.zw).rgb);
    light = mix(vec3(luma(light)), light, push.SATURATION) + push.BACKLIGHT;

    vec3 stripes = 3.0 * coverage(cell.x - vec3(0.0, 1.0, 2.0) / 3.0, span.x, 1.0 / 3.0);
    float open = coverage(cell.xxx, span.x, 1.0 - push.GAP).x * coverage(cell.yyy, span.y, 1.0 - push.GAP).x;
    FragColor = vec4(to_signal(light * mix(vec3(1.0), stripes, push.STRIPES) * open * push.BRIGHTNESS), 1.0);
}
