// From 0 to 1. Every step is exact in floats, so all GPUs agree.
float scramble(float number) {
    float rest = mod(floor(abs(number)), 4093.0);
    rest = mod(rest * rest + 1877.0, 4093.0);
    return mod(rest * rest + 613.0, 4093.0) / 4093.0;
}

VertexOutput vertex(Instance instance, uint vertex_id) {
    VertexOutput result = default_vertex(instance, vertex_id);
    float strength = instance.timing.z;
    float chance = scramble(float(vertex_id / 6u) + 53.0 * floor(instance.timing.w + 0.5));
    vec2 home = result.tile.xy + result.tile.zw / 2.0 - instance.geometry.xy;

    // The inner sparks turn fastest, which winds the picture into arms.
    float nearness = 1.0 / (1.0 + 4.0 * length(home / instance.geometry.zw));
    float angle = radians(360.0) * param_turns * nearness * strength * (0.5 + instance.timing.y + 0.15 * chance);
    mat2 turn = mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
    vec2 centre = turn * home * (1.0 + param_spread * strength * (0.4 + 0.6 * chance));

    vec2 corner = (result.uv - 0.5) * result.tile.zw;
    result.position = sfx_clip_of(instance.rect.xy + instance.geometry.xy + centre + corner);
    result.dust.x = strength;
    return result;
}

vec4 pixel(VertexOutput here) {
    float disc = 1.0 - smoothstep(0.3, 0.5, distance(here.uv, vec2(0.5)));
    return default_pixel(here) * mix(1.0, disc, here.dust.x);
}
