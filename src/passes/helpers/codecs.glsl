// Converts between one plane of a packed target and the channels that it holds. docs/formats.md has the layouts.
// A runtime includes this text too, so it is valid in every dialect without CODEC_BIT_CASTS and CODEC_HALF_UNPACKING.

vec4 to_bytes(const vec4 texel) { return floor(texel * 255.0 + 0.5); }

#if CODEC_BITS == 10
vec4 split_fields(const vec4 b) {
    vec3 high = floor(b.yzw / vec3(4.0, 16.0, 64.0)), low = b.yzw - high * vec3(4.0, 16.0, 64.0);
    return vec4(vec3(b.x, high.xy) + low * vec3(256.0, 64.0, 16.0), high.z);
}

vec4 join_fields(const vec4 v) {
    vec3 high = floor(v.xyz / vec3(256.0, 64.0, 16.0)), low = v.xyz - high * vec3(256.0, 64.0, 16.0);
    return vec4(low.x, high + vec3(low.yz, v.w) * vec3(4.0, 16.0, 64.0));
}
#elif CODEC_BITS == 8
vec4 split_fields(const vec4 b) { return b; }

vec4 join_fields(const vec4 v) { return v; }
#else
// Two numbers of 16 bits.
vec4 split_fields(const vec4 b) { return vec4(b.xz + 256.0 * b.yw, 0.0, 0.0); }

vec4 join_fields(const vec4 v) {
    vec2 high = floor(v.xy / 256.0);
    return vec4(v.xy - 256.0 * high, high).xzyw;
}
#endif

#if defined(CODEC_UINT) || defined(CODEC_SINT)
// The bytes are filtered and copied as they are.
vec4 decode_plane(const vec4 texel) { return texel; }

vec4 encode_plane(const vec4 v) { return v; }
#elif defined(CODEC_SRGB)
vec4 decode_plane(const vec4 texel) {
    vec4 v = to_bytes(texel) / 255.0;
    return vec4(mix(v.rgb / 12.92, pow((v.rgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, v.rgb)), v.a);
}

vec4 encode_plane(const vec4 value) {
    vec4 v = clamp(value, 0.0, 1.0);
    vec3 curve = 1.055 * pow(max(v.rgb, 0.003), vec3(1.0 / 2.4)) - 0.055;
    return to_bytes(vec4(mix(v.rgb * 12.92, curve, step(0.0031308, v.rgb)), v.a)) / 255.0;
}
#elif defined(CODEC_UNORM)
vec4 decode_plane(const vec4 texel) { return split_fields(to_bytes(texel)) / vec4(vec3(1023.0), 3.0); }

vec4 encode_plane(const vec4 v) { return join_fields(floor(clamp(v, 0.0, 1.0) * vec4(vec3(1023.0), 3.0) + 0.5)) / 255.0; }
#elif CODEC_BITS == 16
#ifdef CODEC_HALF_UNPACKING
vec4 decode_halves(const vec4 first, const vec4 second) {
    uvec4 bits = uvec4(vec4(first.xz, second.xz) * 255.0 + 0.5) | uvec4(vec4(first.yw, second.yw) * 255.0 + 0.5) << 8;
    return vec4(unpackHalf2x16(bits.x | bits.y << 16), unpackHalf2x16(bits.z | bits.w << 16));
}
#else
// No step needs more than 11 bits, here or in the encoder, so they also work where mediump is all there is.
vec4 decode_halves(const vec4 first, const vec4 second) {
    vec4 low = to_bytes(vec4(first.xz, second.xz)), high = to_bytes(vec4(first.yw, second.yw));
    vec4 negative = step(128.0, high), top = high - 128.0 * negative, exponent = floor(top * 0.25);
    vec4 fraction = (top - 4.0 * exponent) * 256.0 + low, finite = step(exponent, vec4(30.0));
    vec4 size = (fraction / 1024.0 + min(exponent, 1.0)) * exp2(clamp(exponent, 1.0, 30.0) - 15.0);
    // The last exponent gives x / 0, an infinity, or with a fraction 0 / 0.
    return size * (1.0 - 2.0 * negative) * max(finite, 1.0 - fraction) / finite;
}
#endif

vec4 decode_plane(const vec4 texel) { return vec4(decode_halves(texel, texel).xy, 0.0, 0.0); }

// A finite value that is too large becomes the largest one.
vec4 encode_plane(const vec4 v) {
    vec2 size = abs(v.xy), finite = step(size, vec2(3.4e38)), is_number = max(finite, step(1.0, size));
    size = min(vec2(finite.x > 0.5 ? size.x : 0.0, finite.y > 0.5 ? size.y : 0.0), 65504.0);
    vec2 exponent = floor(log2(max(size, 1.0 / 16384.0)));
    exponent = max(exponent - 1.0 + step(1.0, size * exp2(-exponent)), -14.0);
    // A significand that rounds up to 2048 carries into the exponent.
    vec2 significand = floor(size * exp2(-exponent) * 1024.0 + 0.5), carry = floor(significand / 256.0);
    vec2 top = mix(126.0 - 2.0 * is_number, 4.0 * (exponent + 14.0) + carry, finite);
    return vec4(significand - 256.0 * carry, top + 128.0 * vec2(lessThan(v.xy, vec2(0.0)))).xzyw / 255.0;
}
#elif defined(CODEC_BIT_CASTS)
vec4 decode_plane(const vec4 texel) {
    uvec2 halves = uvec2(split_fields(to_bytes(texel)).xy);
    return vec4(uintBitsToFloat(halves.x | halves.y << 16), 0.0, 0.0, 0.0);
}

vec4 encode_plane(const vec4 v) {
    uint bits = floatBitsToUint(v.x);
    return join_fields(vec4(bits & 0xffffu, bits >> 16, 0.0, 0.0)) / 255.0;
}
#else
// x * 2^n, for a whole n from -127 to 127. exp2() is an approximation, which rounding makes exact up to 2^16.
float scale_exactly(const float x, const float n) {
    float high = floor(n / 16.0), factor = floor(exp2(high + 8.0) + 0.5) / 256.0;
    factor *= factor;
    factor *= factor;
    factor *= factor;
    // The max() keeps a driver from multiplying the two factors first, which may underflow.
    return max(x * factor, 0.0) * (factor * floor(exp2(n - 16.0 * high) + 0.5));
}

// Like a GPU, these two flush denormals to zero.
vec4 decode_plane(const vec4 texel) {
    vec4 b = to_bytes(texel);
    vec2 top_bits = step(128.0, b.zw), rest = b.zw - 128.0 * top_bits;
    float exponent = 2.0 * rest.y + top_bits.x, fraction = (rest.x * 256.0 + b.y) * 256.0 + b.x;
    float finite = step(exponent, 254.0), significand = min(exponent, 1.0) * (1.0 + fraction / 8388608.0);
    float size = scale_exactly(significand, clamp(exponent - 127.0, -126.0, 127.0));
    return vec4(size * (1.0 - 2.0 * top_bits.y) * max(finite, 1.0 - fraction) / finite, 0.0, 0.0, 0.0);
}

vec4 encode_plane(const vec4 v) {
    float given = abs(v.x), finite = step(given, 3.40282346e38), is_number = max(finite, step(1.0, given));
    float is_normal = finite * step(1.17549436e-38, given), size = is_normal > 0.5 ? given : 1.0;
    float guess = clamp(floor(log2(size)), -126.0, 127.0), scaled = scale_exactly(size, -guess);
    float above = step(2.0, scaled), below = 1.0 - step(1.0, scaled);
    float fraction = floor(scaled * (1.0 + below - 0.5 * above) * 8388608.0) - 8388608.0 + 4194304.0 * (1.0 - is_number);
    float exponent = is_normal * (guess + above - below + 127.0) + 255.0 * (1.0 - finite);
    float high = floor(fraction / 65536.0) + 128.0 * exponent + (v.x < 0.0 ? 32768.0 : 0.0);
    return join_fields(vec4(fract(fraction / 65536.0) * 65536.0, high, 0.0, 0.0)) / 255.0;
}
#endif
