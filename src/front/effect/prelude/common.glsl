layout(binding = 0) uniform SfxUniforms {
    vec4 dimensions;
    vec4 effect_values[4];
    vec4 sfx_tint;
    // The number of the last vertex, the sign of a step down, and whether a mesh's texture is premultiplied.
    vec4 sfx_settings;
    // Like the next, only for a mesh.
    vec4 sfx_timing;
    vec4 sfx_matrix[4];
};
const vec4 offset = vec4(0.0, 0.0, 0.0, 0.0);
layout(binding = 1) uniform sampler2D artwork;

vec4 sfx_clip_of(vec2 pixels) {
    return vec4(pixels / dimensions.xy * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0);
}

// Back to the game's coordinates, to which its transform applies.
vec4 sfx_local_of(vec4 place) {
    return vec4((place.xy * vec2(0.5, -0.5) + 0.5 * place.w) * dimensions.xy, place.zw);
}
