/* Columns of lamps, with the low notes at the left. */
#include ":util/sound.glsl"
#include ":util/spectra.glsl"
#include "@spectrum.glsl"
#include ":spectrum.glsl"

void main() {
    vec2 size = vec2(float(screen.x) / COLUMNS, LAMP);
    vec2 lamp = floor(gl_FragCoord.xy / size);
    vec2 within = gl_FragCoord.xy - lamp * size;
    float place = (lamp.x + 0.5) / COLUMNS;
    float level = GAIN * max(level_at(left, place), level_at(right, place));
    float height = lamp.y * size.y / float(screen.y);
    float lit = clamp((level - height) * float(screen.y) / size.y, 0.0, 1.0);
    float cover = min(min(within.x, size.x - within.x) - 1.0, within.y - 1.5);
    fragment = mix(premultiplied(UNLIT, cover), premultiplied(COLOUR, cover), lit);
}
