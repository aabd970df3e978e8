// A mesh may have more vertices than the sprite. The others fall on its last, and cover nothing.
uint sfx_id_of(float number) {
    return uint(clamp(min(number, sfx_settings.x), 0.0, 65535.0));
}

// LOVE draws no lines of a mesh, so each end moves half a pixel to its side.
vec4 sfx_widened(vec4 own, vec4 other, vec4 numbers) {
    vec2 along = (other.xy / other.w - own.xy / own.w) * (numbers.x == numbers.y ? 1.0 : -1.0);
    vec2 across = vec2(-along.y, along.x) / max(length(along), 1e-6);
    return vec4(own.xy + 0.5 * numbers.z * own.w * across, own.zw);
}

vec4 sfx_sample_within(vec2 pixels, vec4 region) {
    vec2 held = min(max(pixels, 0.5), region.zw - 0.5);
    return textureLod(artwork, (region.xy + held) / dimensions.zw, 0.0);
}

// A corner of the part of the cell that `part` gives in pixels.
VertexOutput sfx_corner_of(Instance instance, uint vertex_id, vec4 part) {
    uint corner = vertex_id % 6u;
    VertexOutput result = sfx_blank();
    result.uv.x = corner == 1u || corner >= 4u ? 1.0 : 0.0;
    result.uv.y = corner >= 2u && corner != 4u ? 1.0 : 0.0;
    result.position = sfx_clip_of(instance.rect.xy + (part.xy + result.uv * part.zw));
    result.region = instance.region;
    result.timing = instance.timing;
    result.params = instance.params;
    return result;
}
