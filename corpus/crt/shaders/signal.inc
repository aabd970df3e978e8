#include "../../include/colour.inc"

// The colour signals are centred on one half, so that any target can hold them.
vec3 to_ycc(vec3 rgb) {
    float y = luma(rgb);
    return vec3(y, 0.5 + 0.564 * (rgb.b - y), 0.5 + 0.713 * (rgb.r - y));
}

vec3 to_rgb(vec3 ycc) {
    vec2 c = ycc.yz - 0.5;
    return ycc.x + vec3(1.403 * c.y, -0.344 * c.x - 0.714 * c.y, 1.773 * c.x);
}
