/* The left channel's waveform, as a line. */
#request setsmoothfactor 0.002
#include ":util/sound.glsl"
#include "@scope.glsl"
#include ":scope.glsl"

#request uniform "audio_l" wave
#request transform wave "wrange"
uniform sampler1D wave;

float height_at(float x) {
    return float(screen.y) * (0.5 + GAIN * (level_at(wave, x / float(screen.x)) - 0.5));
}

void main() {
    float before = height_at(gl_FragCoord.x - 1.0), after = height_at(gl_FragCoord.x + 1.0);
    float slope = (after - before) / 2.0;
    float away = abs(gl_FragCoord.y - height_at(gl_FragCoord.x)) / sqrt(1.0 + slope * slope);
    fragment = premultiplied(COLOUR, WIDTH / 2.0 + 0.5 - away);
}
