// The pack and unpack built-ins.

uint join_halves(const uvec2 v) { return v.x & 0xffffu | v.y << 16; }

uint join_bytes(const uvec4 v) { return v.x & 0xffu | (v.y & 0xffu) << 8 | (v.z & 0xffu) << 16 | v.w << 24; }

vec2 split_halves(const uint v) { return vec2(v & 0xffffu, v >> 16); }

vec4 split_bytes(const uint v) { return vec4(v & 0xffu, v >> 8 & 0xffu, v >> 16 & 0xffu, v >> 24); }

uint pack_unorm16(const vec2 v) { return join_halves(uvec2(roundEven(clamp(v, 0.0, 1.0) * 65535.0))); }

uint pack_snorm16(const vec2 v) { return join_halves(uvec2(ivec2(roundEven(clamp(v, -1.0, 1.0) * 32767.0)))); }

uint pack_unorm8(const vec4 v) { return join_bytes(uvec4(roundEven(clamp(v, 0.0, 1.0) * 255.0))); }

uint pack_snorm8(const vec4 v) { return join_bytes(uvec4(ivec4(roundEven(clamp(v, -1.0, 1.0) * 127.0)))); }

vec2 unpack_unorm16(const uint v) { return split_halves(v) / 65535.0; }

vec2 unpack_snorm16(const uint v) {
    vec2 halves = split_halves(v);
    return max((halves - 65536.0 * step(32768.0, halves)) / 32767.0, -1.0);
}

vec4 unpack_unorm8(const uint v) { return split_bytes(v) / 255.0; }

vec4 unpack_snorm8(const uint v) {
    vec4 bytes = split_bytes(v);
    return max((bytes - 256.0 * step(128.0, bytes)) / 127.0, -1.0);
}

uint to_half(const float x) {
    float size = min(abs(x), 65536.0), exponent = binary_exponent(max(size, 1.0 / 16384.0));
    // A significand that rounds up to 2048 carries into the exponent, and at the top into infinity.
    float bits = (exponent + 14.0) * 1024.0 + roundEven(size * exact_power(10.0 - exponent));
    return uint(clamp(x < 0.0 ? bits + 32768.0 : bits, 0.0, 65535.0));
}

float from_half(const float bits) {
    float negative = step(32768.0, bits), size = bits - 32768.0 * negative, exponent = max(floor(size / 1024.0), 1.0);
    float value = (size - (exponent - 1.0) * 1024.0) * small_power(min(exponent, 16.0)) / 33554432.0;
    value *= small_power(max(exponent - 16.0, 0.0));
    return (1.0 - 2.0 * negative) * (exponent == 31.0 ? value * 1e38 : value);
}

uint pack_half(const vec2 v) { return join_halves(uvec2(to_half(v.x), to_half(v.y))); }

vec2 unpack_half(const uint v) {
    vec2 halves = split_halves(v);
    return vec2(from_half(halves.x), from_half(halves.y));
}
