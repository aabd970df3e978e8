// From 0 to 1. Every step is exact in floats, so all GPUs agree.
float scramble(float number) {
    float rest = fmod(floor(abs(number)), 4093.0);
    rest = fmod(rest * rest + 1877.0, 4093.0);
    return fmod(rest * rest + 613.0, 4093.0) / 4093.0;
}

VertexOutput vertex(Instance instance, uint vertex_id : SV_VertexID) {
    VertexOutput output = default_vertex(instance, vertex_id);
    float grain = vertex_id / 6 + 53 * floor(instance.timing.w + 0.5);
    float2 wind = float2(cos(radians(param_angle)), sin(radians(param_angle)));
    float2 home = output.tile.xy + output.tile.zw / 2;

    // The side that the wind blows to goes first.
    float order = saturate(0.5 - 0.7 * dot(home / instance.region.zw - 0.5, wind));
    float age = saturate((instance.timing.y - 0.45 * order - 0.15 * scramble(grain)) / 0.4) * instance.timing.z;
    float2 stray = float2(scramble(3 * grain + 1), scramble(7 * grain + 2)) - 0.5;
    float2 flight = (wind + param_scatter * stray) * param_distance * instance.geometry.z * age * age;

    float2 corner = (output.uv - 0.5) * output.tile.zw * (1 + 0.6 * saturate(8 * age));
    output.position = sfx_clip_of(instance.rect.xy + home + flight + corner);
    output.dust.x = age;
    return output;
}

float4 pixel(VertexOutput input) : SV_Target {
    float age = input.dust.x;
    float4 grain = default_pixel(input);
    // A grain flares as it breaks off.
    grain.rgb = lerp(grain.rgb, float3(1, 0.75, 0.35) * grain.a, saturate(5 * age) * (1 - age) * 0.7);
    // It also loses its corners, so that it moves smoothly between pixels.
    float disc = 1 - smoothstep(0.1, 0.5, distance(input.uv, 0.5));
    return grain * lerp(1, disc, saturate(200 * age * age)) * (1 - age * age);
}
