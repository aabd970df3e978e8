const int TAPS = 8;

vec4 pixel(VertexOutput here) {
    vec4 sum = vec4(0.0);
    for (int tap = -TAPS; tap <= TAPS; tap++) {
        float share = float(tap) / float(TAPS + 1);
        float weight = (1.0 + cos(radians(180.0) * share)) / float(2 * TAPS + 2);
        sum += weight * textureLod(pass_inputs[0], here.uv + vec2(0.0, share * param_radius / here.region.w), 0.0);
    }
    vec4 light = min(sum * param_brightness, 1.0) * here.timing.z;
    vec4 sprite = default_pixel(here);
    return sprite + light * (1.0 - sprite.a);
}
