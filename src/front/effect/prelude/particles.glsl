float particle_hash(float value) {
    return fract(sin(12.9898 * value + 78.233) * 43758.5453);
}

VertexOutput default_vertex(Instance instance, uint vertex_id) {
    vec2 grid = clamp(ceil(instance.region.zw / instance.params.x), 1.0, 64.0);
    uint particle = vertex_id / 6u;
    uint columns = uint(grid.x);
    vec2 size = instance.region.zw / grid;
    vec4 tile = vec4(vec2(float(particle % columns), float(particle / columns)) * size, size);
    VertexOutput result = sfx_corner_of(instance, vertex_id, tile);
    result.tile = tile;
    return result;
}

vec4 default_pixel(VertexOutput here) {
    return sfx_sample_within(here.tile.xy + here.uv * here.tile.zw, here.region);
}
