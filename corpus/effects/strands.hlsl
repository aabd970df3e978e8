static const uint QUADS = 32;
static const float TURN = 6.2831853;

// The middle of a ribbon, from the sprite's centre. `along` runs from 0 at the sprite to 1 at the tip.
float2 spine(Instance instance, float lane, float along) {
    float2 way = instance.travel.xy - instance.travel.zw;
    float2 back = dot(way, way) > 1 ? normalize(way) : float2(0, -1);
    float size = max(instance.geometry.z, instance.geometry.w);
    float phase = TURN * (1.2 * along - param_speed * instance.timing.x) + 5 * lane + instance.timing.w;
    float aside = lane * (0.6 - 0.35 * along) + param_sway * along * (sin(phase) + 0.4 * sin(1.7 * phase + 9 * lane));
    return size * (back * along * param_length * instance.timing.z + float2(-back.y, back.x) * aside);
}

VertexOutput vertex(Instance instance, uint vertex_id : SV_VertexID) {
    VertexOutput output = default_vertex(instance, vertex_id);
    uint quad = vertex_id / 6;
    uint strand = quad / QUADS;
    if (strand < uint(param_strands)) {
        float lane = (strand + 0.5) / param_strands - 0.5;
        float along = (quad % QUADS + output.uv.x) / QUADS;
        float2 middle = spine(instance, lane, along);
        float2 ahead = spine(instance, lane, along + 0.01) - middle;
        float2 across = float2(-ahead.y, ahead.x) / max(length(ahead), 1e-5);
        float width = 0.07 * instance.geometry.w * (1 - along * along);
        float2 place = instance.geometry.xy + middle + across * width * (2 * output.uv.y - 1);
        output.position = sfx_clip_of(instance.rect.xy + place);
        output.uv.x = along;
        // Whether it is a ribbon, and the place in the sprite that gives it its colour.
        output.material = float4(1, instance.geometry.xy + spine(instance, lane, 0), 0);
    }
    return output;
}

float4 pixel(VertexOutput input) : SV_Target {
    if (input.material.x < 0.5) {
        return default_pixel(input);
    }
    float4 dye = sample_artwork(input.material.yz, input.region);
    float core = saturate(1 - abs(2 * input.uv.y - 1));
    float3 colour = lerp(dye.rgb + 0.7 * (1 - dye.a), 1, 0.35 * core * core);
    float alpha = smoothstep(0, 0.6, core) * (1 - input.uv.x * input.uv.x) * input.timing.z;
    return float4(colour, 1) * alpha;
}
