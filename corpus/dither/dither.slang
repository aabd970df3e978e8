#version 450
// Ordered dithering to a four-colour palette, or a CMYK halftone print.

#pragma parameter MODE "Mode: Bayer, halftone" 0.0 0.0 1.0 1.0
#pragma parameter PALETTE "Palette: pea soup, pocket, amber, dusk" 0.0 0.0 3.0 1.0
#pragma parameter SPREAD "Dither strength" 1.0 0.0 1.0 0.1
#pragma parameter PITCH "Halftone pitch, in source pixels" 1.75 1.0 6.0 0.25

layout(push_constant) uniform Push {
    vec4 SourceSize;
    vec4 OutputSize;
    float MODE, PALETTE, SPREAD, PITCH;
} push;

#include "../include/vertex.inc"
#include "../include/colour.inc"
// One palette in each row, from dark to light.
layout(set = 0, binding = 2) uniform sampler2D Palettes;

const int BAYER[16] = int[](0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5);

vec3 bayer(vec2 at) {
    ivec2 pixel = ivec2(at);
    float threshold = (float(BAYER[pixel.y % 4 * 4 + pixel.x % 4]) + 0.5) / 16.0;
    int shades = textureSize(Palettes, 0).x;
    float level = luma(texelFetch(Source, pixel, 0).rgb) * float(shades - 1) + mix(0.5, threshold, push.SPREAD);
    return texelFetch(Palettes, ivec2(min(int(level), shades - 1), int(push.PALETTE)), 0).rgb;
}

// How much of this pixel one ink covers, on a screen of dots turned by `angle`.
float dots(vec2 at, float amount, float angle) {
    vec2 grid = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * at / push.PITCH;
    float depth = 0.5 + 0.25 * (cos(6.2831853 * grid.x) + cos(6.2831853 * grid.y));
    float edge = push.SourceSize.y * push.OutputSize.w / push.PITCH;
    return clamp((amount * (1.0 + edge) - depth) / edge, 0.0, 1.0);
}

vec3 halftone(vec2 at) {
    vec3 cmy = 1.0 - texture(Source, uv).rgb;
    float black = min(cmy.r, min(cmy.g, cmy.b));
    cmy = (cmy - black) / max(1.0 - black, 0.001);
    vec3 paper = vec3(0.98, 0.96, 0.90);
    paper *= mix(vec3(1.0), vec3(0.0, 0.68, 0.94), dots(at, cmy.r, radians(15.0)));
    paper *= mix(vec3(1.0), vec3(0.93, 0.05, 0.55), dots(at, cmy.g, radians(75.0)));
    paper *= mix(vec3(1.0), vec3(1.0, 0.95, 0.0), dots(at, cmy.b, 0.0));
    return paper * mix(1.0, 0.12, dots(at, black, radians(45.0)));
}

void main() {
    vec2 at = uv * push.SourceSize.xy;
    FragColor = vec4(push.MODE < 0.5 ? bayer(at) : halftone(at), 1.0);
}
