// 32-bit integers as vec2(low 16 bits, high 16 bits). No step needs more than a float's 24 bits.
// Drivers reorder sums, so no result may depend on two large terms cancelling: remainders come from fract().

float low_half(const float x) { return fract(x / 65536.0) * 65536.0; }

// Moves what does not fit in the low half into the high half, and drops what does not fit there.
vec2 wide_carry(const vec2 v) { return vec2(low_half(v.x), low_half(v.y + floor(v.x / 65536.0))); }

vec2 wide_negate(const vec2 v) { return wide_carry(-v); }

vec2 wide_from_whole(const float x) { return wide_carry(vec2(x, 0.0)); }

vec2 wide_from_float(const float x) { return wide_from_whole(sign(x) * floor(abs(x))); }

bool wide_is_negative(const vec2 v) { return v.y >= 32768.0; }

vec2 wide_with_sign(const vec2 v) { return vec2(v.x, v.y - 65536.0 * step(32768.0, v.y)); }

float wide_to_unsigned(const vec2 v) { return v.y * 65536.0 + v.x; }

// The sides of `?:` are plain names, which makes it a select and no branch.
vec2 wide_negated_if(const bool condition, const vec2 v) {
    vec2 negated = wide_negate(v);
    return condition ? negated : v;
}

vec2 wide_abs(const vec2 v) { return wide_negated_if(wide_is_negative(v), v); }

float wide_to_signed(const vec2 v) { return (wide_is_negative(v) ? -1.0 : 1.0) * wide_to_unsigned(wide_abs(v)); }

// Below, at or above 0 as a is below, at or above b.
float wide_order(const vec2 a, const vec2 b) { return dot(sign(a - b), vec2(1.0, 2.0)); }

float wide_signed_order(const vec2 a, const vec2 b) { return wide_order(wide_with_sign(a), wide_with_sign(b)); }

vec2 wide_min(const vec2 a, const vec2 b) { return wide_order(a, b) < 0.0 ? a : b; }

vec2 wide_max(const vec2 a, const vec2 b) { return wide_order(a, b) < 0.0 ? b : a; }

vec2 wide_clamp(const vec2 v, const vec2 low, const vec2 high) { return wide_min(wide_max(v, low), high); }

vec2 wide_signed_min(const vec2 a, const vec2 b) { return wide_signed_order(a, b) < 0.0 ? a : b; }

vec2 wide_signed_max(const vec2 a, const vec2 b) { return wide_signed_order(a, b) < 0.0 ? b : a; }

vec2 wide_signed_clamp(const vec2 v, const vec2 low, const vec2 high) {
    return wide_signed_min(wide_signed_max(v, low), high);
}

vec2 wide_add(const vec2 a, const vec2 b) { return wide_carry(a + b); }

vec2 wide_subtract(const vec2 a, const vec2 b) { return wide_carry(a - b); }

vec2 wide_sign(const vec2 v) { return wide_from_whole(sign(wide_to_signed(v))); }

vec2 wide_multiply(const vec2 a, const vec2 b) {
    // By bytes of b, since 16 bits times 8 still fit.
    vec2 high_bytes = floor(b / 256.0), low_bytes = fract(b / 256.0) * 256.0;
    vec3 low = a.xxy * low_bytes.xyx, high = a.xxy * high_bytes.xyx;
    vec3 spill = floor(high / 256.0), kept = fract(high / 256.0) * 65536.0;
    return wide_carry(vec2(low.x + kept.x, spill.x + low_half(low.y) + kept.y + low_half(low.z) + kept.z));
}

// The quotient and remainder of small numbers. The GPU's division may be off by a little either way.
vec2 exact_division(const float a, const float b) {
    float guess = floor(a / b), rest = a - guess * b, mend = step(b, rest) + step(0.0, rest) - 1.0;
    return vec2(guess + mend, rest - mend * b);
}

// The quotient in xy and the remainder in zw.
vec4 wide_division(const vec2 a, const vec2 b) {
    if (b.y == 0.0) {
        float middle_byte = floor(a.x / 256.0);
        vec2 top = exact_division(a.y, b.x);
        vec2 middle = exact_division(top.y * 256.0 + middle_byte, b.x);
        vec2 bottom = exact_division(middle.y * 256.0 + (a.x - 256.0 * middle_byte), b.x);
        return vec4(middle.x * 256.0 + bottom.x, top.x, bottom.y, 0.0);
    }
    // The quotient has 16 bits at most, so the float estimate is off by far less than a half.
    float quotient = max(floor(wide_to_unsigned(a) / wide_to_unsigned(b) - 0.5), 0.0);
    vec2 rest = wide_subtract(a, wide_multiply(b, vec2(quotient, 0.0)));
    return wide_order(rest, b) < 0.0 ? vec4(quotient, 0.0, rest) : vec4(quotient + 1.0, 0.0, wide_subtract(rest, b));
}

vec2 wide_divide(const vec2 a, const vec2 b) { return wide_division(a, b).xy; }

vec2 wide_modulo(const vec2 a, const vec2 b) { return wide_division(a, b).zw; }

vec2 wide_signed_divide(const vec2 a, const vec2 b) {
    return wide_negated_if(wide_is_negative(a) != wide_is_negative(b), wide_divide(wide_abs(a), wide_abs(b)));
}

vec2 wide_signed_modulo(const vec2 a, const vec2 b) {
    vec2 size = wide_modulo(wide_abs(a), wide_abs(b)), rest = wide_negated_if(wide_is_negative(a), size);
    return wide_is_negative(a) == wide_is_negative(b) || size == vec2(0.0) ? rest : wide_add(rest, b);
}

// The shared bits of the lowest nibbles of a and b.
float nibble_and(const float a, const float b) {
    const vec4 places = vec4(0.5, 0.25, 0.125, 0.0625);
    return dot(step(0.5, min(fract(a * places), fract(b * places))), vec4(1.0, 2.0, 4.0, 8.0));
}

float half_and(const float a, const float b) {
    return nibble_and(a, b) + 16.0 * nibble_and(a / 16.0, b / 16.0) + 256.0 * nibble_and(a / 256.0, b / 256.0)
        + 4096.0 * nibble_and(a / 4096.0, b / 4096.0);
}

vec2 wide_and(const vec2 a, const vec2 b) { return vec2(half_and(a.x, b.x), half_and(a.y, b.y)); }

// For a mask whose halves are each one run of ones: from the place `low` to below the place `high`.
vec2 wide_field(const vec2 v, const vec2 low, const vec2 high) { return floor(v / low) * low - floor(v / high) * high; }

vec2 wide_or(const vec2 a, const vec2 b) { return a + b - wide_and(a, b); }

vec2 wide_xor(const vec2 a, const vec2 b) { return a + b - 2.0 * wide_and(a, b); }

vec2 wide_not(const vec2 v) { return 65535.0 - v; }

vec2 wide_shift_left(const vec2 v, const vec2 count) {
    float bits = count.x - 16.0 * floor(count.x / 16.0);
    vec2 moved = (fract(count.x / 32.0) < 0.5 ? v : vec2(0.0, v.x)) * small_power(bits);
    return wide_carry(vec2(moved.x, low_half(moved.y)));
}

vec2 wide_shift_right(const vec2 v, const vec2 count) {
    float bits = count.x - 16.0 * floor(count.x / 16.0);
    vec2 moved = (fract(count.x / 32.0) < 0.5 ? v : vec2(v.y, 0.0)) * (small_power(16.0 - bits) / 65536.0);
    return vec2(floor(moved.x) + fract(moved.y) * 65536.0, floor(moved.y));
}

vec2 wide_signed_shift_right(const vec2 v, const vec2 count) {
    bool negative = wide_is_negative(v);
    vec2 moved = wide_shift_right(negative ? wide_not(v) : v, count);
    return negative ? wide_not(moved) : moved;
}

// A GPU may flush denormals to zero, and so do these two.
vec2 wide_from_bits(const float x) {
    float size = abs(x), negative = x < 0.0 || x == 0.0 && 1.0 / x < 0.0 ? 32768.0 : 0.0;
    if (size < 1.17549435e-38) return vec2(0.0, negative);
    if (!(size <= 3.40282346e38)) return vec2(0.0, size > 1.0 ? negative + 32640.0 : 32704.0);
    float exponent = binary_exponent(size);
    return wide_carry(vec2((times_power(size, -exponent) - 1.0) * 8388608.0, negative + (exponent + 127.0) * 128.0));
}

float wide_to_bits(const vec2 v) {
    float negative = step(32768.0, v.y), top = v.y - 32768.0 * negative, exponent = floor(top / 128.0);
    float significand = 1.0 + ((top - 128.0 * exponent) * 65536.0 + v.x) / 8388608.0;
    return (1.0 - 2.0 * negative) * (exponent == 0.0 ? 0.0 : times_power(significand, exponent - 127.0));
}
