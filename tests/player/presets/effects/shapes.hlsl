// Each vertex is at one of these, and gives a quarter of its number as a flat red.
static const float2 PLACES[4] = { float2(2, 2.5), float2(14, 2.5), float2(2, 12.5), float2(14, 12.5) };

VertexOutput vertex(Instance instance, uint vertex_id : SV_VertexID) {
    VertexOutput output = default_vertex(instance, vertex_id);
    output.position = sfx_clip_of(instance.rect.xy + PLACES[vertex_id]);
    output.material = float4(vertex_id / 4.0, 0.2, 0, 0.4);
    return output;
}

float4 pixel(VertexOutput input) : SV_Target {
    return input.material;
}
