Vertex sfx_vertex_of(vec4 place, vec4 coordinates, vec4 colour, vec4 params) {
    Vertex result;
    result.position = place;
    result.uv = coordinates.xy;
    result.uv2 = coordinates.zw;
    result.color = vec4(colour.rgb * colour.a, colour.a);
    result.timing = sfx_timing;
    result.params = params;
    return result;
}

vec4 project(vec4 place) {
    return sfx_matrix[0] * place.x + sfx_matrix[1] * place.y + sfx_matrix[2] * place.z + sfx_matrix[3] * place.w;
}

vec4 sample_surface(vec2 uv) {
    vec4 texel = texture(artwork, uv);
    return vec4(texel.rgb * mix(texel.a, 1.0, sfx_settings.z), texel.a);
}

VertexOutput default_vertex(Vertex corner) {
    VertexOutput result;
    result.position = project(corner.position);
    result.uv = corner.uv;
    result.uv2 = corner.uv2;
    result.color = corner.color;
    result.timing = corner.timing;
    result.params = corner.params;
    return result;
}

vec4 default_pixel(VertexOutput here) {
    return sample_surface(here.uv) * here.color;
}
