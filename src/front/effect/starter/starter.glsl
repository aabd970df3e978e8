// SPDX-License-Identifier: 0BSD
// A wave runs through the sprite. The result is mixed with the plain sprite by the strength.
vec4 pixel(VertexOutput here) {
    // `timing` holds the seconds, the progress, the strength and the seed.
    float seconds = here.timing.x;
    // `uv` runs from 0 to 1 over the sprite and its padding, and `region.zw` is the size of that in pixels.
    vec2 size = here.region.zw;
    float lift = param_height * sin(0.2 * here.uv.x * size.x - 6.0 * seconds);
    // Colours are premultiplied: to fade one, multiply all four of its numbers.
    return sample_icon(here.uv + vec2(0.0, lift / size.y), here);
}
