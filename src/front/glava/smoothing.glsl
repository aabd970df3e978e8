#ifndef SAMPLE_MODE
#define SAMPLE_MODE average
#endif
#ifndef SAMPLE_HYBRID_WEIGHT
#define SAMPLE_HYBRID_WEIGHT 0.65
#endif
#ifndef SAMPLE_SCALE
#define SAMPLE_SCALE 8
#endif
#ifndef SAMPLE_RANGE
#define SAMPLE_RANGE 0.9
#endif
#ifndef ROUND_FORMULA
#define ROUND_FORMULA sinusoidal
#endif
#ifndef linear
#define linear(t) (t)
#endif
#ifndef sinusoidal
// sin(t * pi / 2) squared for t in 0..1, to 2e-6. A software driver's `cos` takes a third of this pass's time.
float sfx_sinusoidal(float t) {
    float square = t * t;
    float sine = t * (1.5707910 + square * (-0.6458928 + square * (0.0794343 - square * 0.0043331)));
    return sine * sine;
}
#define sinusoidal(t) sfx_sinusoidal(t)
#endif
#ifndef circular
#define circular(t) sqrt((t) * (2.0 - (t)))
#endif
#define SFX_PLACE(share) (-log(1.0 - (SAMPLE_RANGE) * clamp(share, 0.0, 1.0)) / (SAMPLE_SCALE) * SFX_SIZE)
const int average = 0, maximum = 1, hybrid = 2;
const int SFX_TAPS = 2 + int(min(SFX_PLACE(1.0) - SFX_PLACE(1.0 - 2.0 * _SMOOTH_FACTOR), SFX_SIZE));
out vec4 fragment;

void main() {
    vec2 texel = floor(gl_FragCoord.xy);
    SfxStream stream = SfxStream(floor((texel.y + 0.5) / SFX_ROWS));
    float share = ((texel.y - stream.number * SFX_ROWS) * SFX_WIDTH + texel.x + 0.5) / SFX_SIZE;
    float first = SFX_PLACE(share - _SMOOTH_FACTOR), last = SFX_PLACE(share + _SMOOTH_FACTOR);
    float reach = (last - first) / 2.0;
    float sum = 0.0, weights = 0.0, peak = 0.0;
    for (int tap = 0; tap < SFX_TAPS; tap++) {
        if (first + float(tap) > last) break;
        float weight = ROUND_FORMULA(clamp(1.0 - abs(float(tap) - reach) / reach, 0.0, 1.0));
        float weighted = weight * sfx_fetch(stream, int(first + float(tap) + 0.5), 0).r;
        sum += weighted;
        weights += weight;
        peak = max(peak, weighted);
    }
    float of_mean = SAMPLE_MODE == average ? 1.0 : SAMPLE_MODE == hybrid ? SAMPLE_HYBRID_WEIGHT : 0.0;
    float steps = floor(clamp(mix(peak, sum / max(weights, 1e-20), of_mean), 0.0, 1.0) * 65535.0 + 0.5);
    float high = floor(steps / 256.0);
    fragment = vec4(high, steps - high * 256.0, 0.0, 255.0) / 255.0;
}
