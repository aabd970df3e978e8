// It reads seven varyings, two of which depend on uniforms alone.
VertexOutput vertex(Instance instance, uint vertex_id : SV_VertexID) {
    VertexOutput output = default_vertex(instance, vertex_id);
    output.position = sfx_clip_of(instance.rect.xy + 16.0 * float2(vertex_id % 2, vertex_id / 2));
    output.material = dimensions / 256.0;
    output.geometry = float4(0.5, 0.25, dimensions.z / 128.0, 1);
    return output;
}

float4 pixel(VertexOutput input) : SV_Target {
    float4 rest = input.uv.xyxy + input.region + input.timing + input.params + input.color;
    return float4((input.material * input.geometry + 0.05 * rest).rgb, 1);
}
