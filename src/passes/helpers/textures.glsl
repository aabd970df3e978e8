// Sampling that a dialect or a device lacks. docs/formats.md defines `state` and the atlas.
// These run for every sample, and some compilers take minutes over thousands of branches. So each has one `return`, and
// the sides of `?:` are plain names, which makes it a select.

layout(constant_id = BORDER_SWITCH) const bool border_switch = false;
layout(constant_id = DECODE_SWITCH) const bool decode_switch = false;

const float LINEAR = 1.0, BLEND_LEVELS = 2.0, BORDER = 4.0, ENCODED = 8.0, REPEAT = 16.0, MIRROR = 32.0;

bool has_flag(const vec4 state, const float flag) { return fract(state.w / flag * 0.5) >= 0.5; }

vec2 level_size(const vec2 size, const float level) { return max(floor(size / small_power(level)), 1.0); }

// How much of a sample falls inside the texture. An edge-wrapped sample times this is a border-wrapped one.
float coverage(const vec2 uv, const vec2 size, const vec4 state) {
    vec2 at = uv * size;
    vec2 filtered = clamp(min(at, size - at) + 0.5, 0.0, 1.0), unfiltered = step(0.0, at) - step(size, at);
    vec2 inside = has_flag(state, LINEAR) ? filtered : unfiltered;
    float share = inside.x * inside.y;
    return has_flag(state, BORDER) ? share : 1.0;
}

vec4 with_border(const vec4 texel, const vec2 uv, const vec4 state) {
    vec4 faded = texel;
    if (border_switch) faded *= coverage(uv, state.xy, state);
    return faded;
}

// The next three are for a host that sets no sampler state. There the flags are constants.
vec4 bordered_sample(sampler2D image, const vec2 uv, const vec4 state) {
    vec2 margin = 0.5 / state.xy;
    return texture(image, clamp(uv, margin, 1.0 - margin)) * coverage(uv, state.xy, state);
}

vec4 wrapped_texel(sampler2D image, const vec2 uv, const vec4 state) {
    vec2 at = has_flag(state, REPEAT) ? fract(uv) : has_flag(state, MIRROR) ? 1.0 - abs(1.0 - mod(uv, 2.0)) : uv;
    vec2 inside = step(0.0, uv) - step(1.0, uv);
    return texture(image, at) * (has_flag(state, BORDER) ? inside.x * inside.y : 1.0);
}

vec4 filtered_sample(sampler2D image, const vec2 uv, const vec4 state) {
    vec2 at = uv * state.xy - 0.5, weight = fract(at);
    vec4 box = (floor(at).xyxy + vec4(0.5, 0.5, 1.5, 1.5)) / state.xyxy;
    vec4 top = mix(wrapped_texel(image, box.xy, state), wrapped_texel(image, box.zy, state), weight.x);
    return mix(top, mix(wrapped_texel(image, box.xw, state), wrapped_texel(image, box.zw, state), weight.x), weight.y);
}

vec4 decoded_texel(sampler2D image, const vec2 uv) {
    vec4 texel = texture(image, uv);
    vec3 curve = pow((texel.rgb + 0.055) / 1.055, vec3(2.4));
    return vec4(mix(texel.rgb / 12.92, curve, step(0.04045, texel.rgb)), texel.a);
}

vec4 decoded_sample(sampler2D image, const vec2 uv, const vec4 state) {
    vec2 at = uv * state.xy - 0.5, weight = fract(at);
    vec4 box = (floor(at).xyxy + vec4(0.5, 0.5, 1.5, 1.5)) / state.xyxy;
    vec4 top = mix(decoded_texel(image, box.xy), decoded_texel(image, box.zy), weight.x);
    return mix(top, mix(decoded_texel(image, box.xw), decoded_texel(image, box.zw), weight.x), weight.y);
}

vec4 with_decoding(const vec4 texel, sampler2D image, const vec2 uv, const vec4 state) {
    vec4 decoded = texel;
    if (decode_switch) {
        if (has_flag(state, ENCODED)) decoded = has_flag(state, LINEAR) ? decoded_sample(image, uv, state) : decoded_texel(image, uv);
    }
    return decoded;
}

// The level of detail, rounded to a level unless the sampler blends them.
float chosen_level(const float lod, const vec4 state) {
    float level = clamp(lod, 0.0, state.z), nearest = ceil(level - 0.5);
    return has_flag(state, BLEND_LEVELS) ? level : nearest;
}

vec4 bordered_level(sampler2D image, const vec2 uv, const vec2 offset, const float level, const vec4 state) {
    vec2 size = level_size(state.xy, level), at = uv + offset / size;
    return textureLod(image, at, level) * coverage(at, size, state);
}

vec4 with_level_border(const vec4 texel, sampler2D image, const vec2 uv, const vec2 offset, const float lod, const vec4 state) {
    vec4 faded = texel;
    if (border_switch) {
        float level = chosen_level(lod, state), fine = floor(level);
        vec4 blend = mix(bordered_level(image, uv, offset, fine, state), bordered_level(image, uv, offset, ceil(level), state), level - fine);
        faded = has_flag(state, BORDER) ? blend : texel;
    }
    return faded;
}

float gradient_lod(const vec2 dx, const vec2 dy, const vec4 state) {
    return log2(max(max(length(dx * state.xy), length(dy * state.xy)), 1e-30));
}

float implicit_lod(const vec2 uv, const vec4 state) { return gradient_lod(dFdx(uv), dFdy(uv), state); }

// A bias is ES 1.00's one way to reach a level. Away from the border, the driver's own choice of level stands.
vec4 with_implicit_border(const vec4 texel, sampler2D image, const vec2 uv, const float bias, const vec4 state) {
    vec4 faded = texel;
    if (border_switch) {
        float lod = implicit_lod(uv, state), level = chosen_level(lod + bias, state), fine = floor(level), coarse = ceil(level);
        vec2 inside = vec2(coverage(uv, level_size(state.xy, fine), state), coverage(uv, level_size(state.xy, coarse), state));
        vec4 blend = mix(texture(image, uv, fine - lod) * inside.x, texture(image, uv, coarse - lod) * inside.y, level - fine);
        faded = inside == vec2(1.0) ? texel : blend;
    }
    return faded;
}

vec2 query_lod(const vec2 uv, const vec4 state) {
    float lod = implicit_lod(uv, state);
    return vec2(chosen_level(lod, state), lod);
}

vec2 atlas_corner(const float level, const vec4 state) {
    float above = state.y - floor(2.0 * state.y / small_power(level));
    vec2 beside = vec2(state.x + 3.0, above + 3.0 * level - 2.0);
    return level < 0.5 ? vec2(1.0) : beside;
}

vec2 atlas_size(const vec4 state) {
    return vec2(state.x + max(floor(state.x * 0.5), 1.0) + 4.0, state.y + 3.0 * state.z + 2.0);
}

vec4 atlas_level(sampler2D atlas, const vec2 uv, const vec2 offset, const float level, const vec4 state) {
    vec2 size = level_size(state.xy, level), at = uv * size + offset;
    vec2 repeated = mod(at, size), mirrored = size - abs(size - mod(at, 2.0 * size));
    at = has_flag(state, REPEAT) ? repeated : at;
    at = has_flag(state, MIRROR) ? mirrored : at;
    vec2 centre = floor(at) + 0.5;
    at = clamp(has_flag(state, LINEAR) ? at : centre, vec2(-0.5), size + 0.5);
    return texture(atlas, (atlas_corner(level, state) + at) / atlas_size(state));
}

vec4 atlas_sample(sampler2D atlas, const vec2 uv, const vec2 offset, const float lod, const vec4 state) {
    float level = chosen_level(lod, state), fine = floor(level);
    return mix(atlas_level(atlas, uv, offset, fine, state), atlas_level(atlas, uv, offset, ceil(level), state), level - fine);
}

// A desktop GPU fetches zero outside the texture, whatever the wrap mode.
vec4 if_inside(const vec4 texel, const vec2 at, const vec2 size) {
    vec2 inside = step(0.0, at) - step(size, at);
    return inside.x * inside.y > 0.5 ? texel : vec4(0.0);
}

uvec4 if_inside(const uvec4 texel, const vec2 at, const vec2 size) {
    vec2 inside = step(0.0, at) - step(size, at);
    return inside.x * inside.y > 0.5 ? texel : uvec4(0u);
}
