vec4 sample_icon(vec2 uv, VertexOutput here) {
    bool is_inside = min(uv.x, uv.y) >= 0.0 && max(uv.x, uv.y) <= 1.0;
    return sfx_sample_within(uv * here.region.zw, here.region) * (is_inside ? 1.0 : 0.0);
}

VertexOutput default_vertex(Instance instance, uint vertex_id) {
    return sfx_corner_of(instance, vertex_id, vec4(0.0, 0.0, instance.rect.zw));
}

vec4 default_pixel(VertexOutput here) {
    return sample_icon(here.uv, here);
}

vec4 sfx_premultiplied(vec4 colour) {
    vec4 held = clamp(colour, 0.0, 1.0);
    return min(held, held.aaaa);
}
