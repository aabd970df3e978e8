// Reads and writes a packed target. This follows textures.glsl and codecs.glsl.
// A plane is bound with a nearest filter and edge wrap, or with CODEC_LEVELS as an atlas. A read takes the first
// CODEC_PLANES of four planes, and gives their channels in order.

#define PLANE_PARAMETERS sampler2D first, sampler2D second, sampler2D third, sampler2D fourth
#define PLANES first, second, third, fourth

// A GPU's filter has 8 bits of weight, so it too ignores a texel with less than this.
const float MIN_WEIGHT = 1.0 / 512.0;
// More iterations than a driver unrolls. The register allocators of phone drivers take minutes over unrolled filters.
const int LOOP_LIMIT = 64;

// `at` is whole, and may lie outside the level.
vec4 read_texel(PLANE_PARAMETERS, const vec2 at, const float level, const vec4 state) {
#ifdef CODEC_LEVELS
    vec2 size = level_size(state.xy, level), corner = atlas_corner(level, state), whole = atlas_size(state);
#else
    vec2 size = state.xy, corner = vec2(0.0), whole = size;
#endif
    vec2 center = at + 0.5, repeated = mod(center, size), mirrored = size - abs(size - mod(center, 2.0 * size));
    vec2 wrapped = has_flag(state, REPEAT) ? repeated : center;
    wrapped = has_flag(state, MIRROR) ? mirrored : wrapped;
#ifdef CODEC_LEVELS
    wrapped = clamp(wrapped, vec2(0.5), size - 0.5);
#endif
    // Bytes of zero decode to zero in every format, which gives the border.
    vec2 uv = (corner + wrapped) / whole, within = step(0.0, center) - step(size, center);
    float share = within.x * within.y, inside = has_flag(state, BORDER) ? share : 1.0;
    vec4 texel = texture(first, uv) * inside;
#if CODEC_PLANES == 1 || defined(CODEC_UINT) || defined(CODEC_SINT)
    return decode_plane(texel);
#elif CODEC_BITS == 16
    return decode_halves(texel, texture(second, uv) * inside);
#else
    vec4 value = vec4(decode_plane(texel).x, decode_plane(texture(second, uv) * inside).x, 0.0, 0.0);
#if CODEC_PLANES > 2
    value.z = decode_plane(texture(third, uv) * inside).x;
#endif
#if CODEC_PLANES > 3
    value.w = decode_plane(texture(fourth, uv) * inside).x;
#endif
    return value;
#endif
}

vec2 get_texel_position(const vec2 uv, const vec2 offset, const float level, const vec4 state) {
#ifdef CODEC_LEVELS
    return uv * level_size(state.xy, level) + offset;
#else
    return uv * state.xy + offset;
#endif
}

vec4 pick_texel(PLANE_PARAMETERS, const vec2 uv, const vec2 offset, const float lod, const vec4 state) {
    float level = ceil(clamp(lod, 0.0, state.z) - 0.5);
    return read_texel(PLANES, floor(get_texel_position(uv, offset, level, state)), level, state);
}

// It reads only the texels that have a weight.
vec4 filter_level(PLANE_PARAMETERS, const vec2 uv, const vec2 offset, const float level, const vec4 state) {
    vec2 position = get_texel_position(uv, offset, level, state) - 0.5, origin = floor(position + MIN_WEIGHT);
    vec2 last = step(MIN_WEIGHT, position - origin), fraction = last * (position - origin), tap = vec2(0.0);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < LOOP_LIMIT; i++) {
        vec2 weight = abs(1.0 - tap - fraction);
        sum += weight.x * weight.y * read_texel(PLANES, origin + tap, level, state);
        float ends_row = step(last.x, tap.x);
        tap = vec2(1.0 - ends_row, tap.y + ends_row);
        if (tap.y > last.y) break;
    }
    return sum;
}

vec4 sample_level(PLANE_PARAMETERS, const vec2 uv, const vec2 offset, const float level, const vec4 state) {
    vec4 value;
    if (has_flag(state, LINEAR)) value = filter_level(PLANES, uv, offset, level, state);
    else value = read_texel(PLANES, floor(get_texel_position(uv, offset, level, state)), level, state);
    return value;
}

vec4 sample_planes(PLANE_PARAMETERS, const vec2 uv, const vec2 offset, const float lod, const vec4 state) {
#ifdef CODEC_LEVELS
    float exact = chosen_level(lod, state), level = floor(exact + MIN_WEIGHT);
    float weight = 1.0 - step(MIN_WEIGHT, exact - level) * (exact - level), remaining = 1.0;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < LOOP_LIMIT; i++) {
        sum += weight * sample_level(PLANES, uv, offset, level, state);
        remaining -= weight;
        if (!(remaining > 0.5 * MIN_WEIGHT)) break;
        weight = remaining;
        level += 1.0;
    }
    return sum;
#else
    return sample_level(PLANES, uv, offset, 0.0, state);
#endif
}

// `planes` has two bits for each output of the draw.
float get_plane_index(const float planes, const float divisor) { return mod(floor(planes / divisor), 4.0); }

// Moves the channels of one plane to the front.
#if defined(CODEC_UINT) || defined(CODEC_SINT)
#define CHANNELS uvec4
#else
#define CHANNELS vec4
#endif
CHANNELS select_channels(const CHANNELS v, const float plane) {
#if CODEC_BITS == 16
    CHANNELS high = v.zwzw;
    return plane > 0.5 ? high : v;
#else
    CHANNELS first = v.xxxx, second = v.yyyy, third = v.zzzz, fourth = v.wwww;
    CHANNELS low = plane > 0.5 ? second : first, high = plane > 2.5 ? fourth : third;
    return plane > 1.5 ? high : low;
#endif
}

#if CODEC_BITS == 32
uvec4 decode_integers(const vec4 texel) {
    uvec2 halves = uvec2(clamp(split_fields(to_bytes(texel)).xy, 0.0, 65535.0));
    return uvec4(halves.x + (halves.y << 16), 0u, 0u, 0u);
}

vec4 encode_integers(const uvec4 v) { return join_fields(vec4(v.x & 0xffffu, v.x >> 16, 0.0, 0.0)) / 255.0; }
#else
const vec4 RANGE = CODEC_BITS == 10 ? vec4(vec3(1024.0), 4.0) : vec4(1 << CODEC_BITS);

uvec4 decode_integers(const vec4 texel) {
    vec4 fields = clamp(split_fields(to_bytes(texel)), 0.0, 65535.0);
#ifdef CODEC_SINT
    fields -= RANGE * step(0.5 * RANGE, fields);
#endif
    return uvec4(ivec4(fields));
}

// A value that the format cannot hold is clamped. Vulkan leaves it undefined.
vec4 encode_integers(const uvec4 v) {
#ifdef CODEC_SINT
    vec4 clamped = clamp(vec4(ivec4(v)), -0.5 * RANGE, 0.5 * RANGE - 1.0);
    return join_fields(clamped + RANGE * step(clamped, vec4(-0.5))) / 255.0;
#else
    return join_fields(min(vec4(v), RANGE - 1.0)) / 255.0;
#endif
}
#endif
