const int TAPS = 8;

// The padded sprite fills the target.
VertexOutput vertex(Instance instance, uint vertex_id) {
    VertexOutput result = default_vertex(instance, vertex_id);
    result.position = sfx_clip_of(result.uv * dimensions.xy);
    return result;
}

vec4 pixel(VertexOutput here) {
    vec4 sum = vec4(0.0);
    for (int tap = -TAPS; tap <= TAPS; tap++) {
        float share = float(tap) / float(TAPS + 1);
        float weight = (1.0 + cos(radians(180.0) * share)) / float(2 * TAPS + 2);
        sum += weight * sample_artwork(here.uv * here.region.zw + vec2(share * param_radius, 0.0), here.region);
    }
    return sum;
}
