/* The spectrum's past, rising and fading. The pass reads its own last frame. */
#include ":util/sound.glsl"
#include ":util/spectra.glsl"
#include "@ridges.glsl"
#include ":ridges.glsl"

#request uniform "history" past
uniform sampler2D past;

#request property "fading" float 0.01 0.0 0.1
uniform float fading;

void main() {
    if (gl_FragCoord.y > SPEED) {
        fragment = texelFetch(past, ivec2(gl_FragCoord.xy) - ivec2(0, SPEED), 0) * (1.0 - fading);
        return;
    }
    /* The low notes of both channels meet in the middle. */
    float place = 2.0 * gl_FragCoord.x / float(screen.x) - 1.0;
    float level = min(GAIN * (place < 0.0 ? level_at(left, -place) : level_at(right, place)), 1.0);
    fragment = premultiplied(COLOUR, 2.0 * level);
}
