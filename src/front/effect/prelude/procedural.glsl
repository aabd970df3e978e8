layout(binding = 1) uniform sampler2D pass_inputs[4];

float parameter(uint index) {
    return effect_values[index / 4u][index % 4u];
}

vec4 sample_artwork(vec2 pixels, vec4 region) {
    bool is_inside = min(pixels.x, pixels.y) >= 0.0 && pixels.x < region.z && pixels.y < region.w;
    return sfx_sample_within(pixels, region) * (is_inside ? 1.0 : 0.0);
}

VertexOutput default_vertex(Instance instance, uint vertex_id) {
    VertexOutput result = sfx_corner_of(instance, vertex_id, vec4(0.0, 0.0, instance.rect.zw));
    result.geometry = instance.geometry;
    return result;
}

vec4 default_pixel(VertexOutput here) {
    return sample_artwork(here.uv * here.region.zw, here.region);
}
