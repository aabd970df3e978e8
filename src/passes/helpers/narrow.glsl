// Integer operations for values of up to 24 bits, in what every dialect has.

// SPIR-V's remainder takes the divisor's sign. GLSL's % is undefined for a negative operand.
I signed_modulo(const I a, const I b) {
    I rest = a - b * (a / b);
    return rest + b * I(step(sign(T(rest)) * sign(T(b)), T(-0.5)));
}

T shift_factor(const I count) {
    T low = floor(T(count) * 0.5);
    return floor(exp2(low) + 0.5) * floor(exp2(T(count) - low) + 0.5);
}

I narrow_shift_left(const I a, const I count) { return I(T(a) * shift_factor(count)); }

I narrow_shift_right(const I a, const I count) { return I(floor(T(a) / shift_factor(count))); }
