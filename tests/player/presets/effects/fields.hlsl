VertexOutput vertex(Instance instance, uint vertex_id : SV_VertexID) {
    VertexOutput output = default_vertex(instance, vertex_id);
    float4 label = sample_artwork(instance.geometry.xy, instance.label) * 100;
    float4 body = sample_artwork(instance.geometry.xy, instance.body) * 100;
    float4 timing = float4(instance.timing.x, instance.timing.yz * 100, 0);
    float4 fields[7] = { instance.rect, timing, instance.params, instance.geometry, instance.travel, body, label };
    output.material = fields[uint(instance.timing.w)];
    return output;
}

float4 pixel(VertexOutput input) : SV_Target {
    return (input.material + 64) / 255;
}
