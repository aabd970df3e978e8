// Each helper file follows this one. For a call whose first argument has N components, T is the float type of that
// size, I the int type, U the uint type, and X the argument's own type. `const` makes glslang pass by value.

// exp2() is an approximation. For a whole n from 0 to 16, rounding makes it exact.
float small_power(const float n) { return floor(exp2(n) + 0.5); }

// 2^n, for a whole n from -126 to 127.
float exact_power(const float n) {
    float power = 1.0, factor = n < 0.0 ? 0.5 : 2.0, rest = abs(n);
    for (int i = 0; i < 7; i++) {
        power *= fract(rest * 0.5) > 0.25 ? factor : 1.0;
        rest = floor(rest * 0.5);
        factor *= factor;
    }
    return power;
}

// x * 2^n, in two steps so that neither factor overflows.
float times_power(const float x, const float n) {
    float first = floor(n * 0.5);
    return x * exact_power(first) * exact_power(n - first);
}

// The whole n for which 2^n <= x < 2^(n + 1).
float binary_exponent(const float x) {
    float guess = floor(log2(x)), significand = times_power(x, -guess);
    return guess + (significand >= 2.0 ? 1.0 : significand < 1.0 ? -1.0 : 0.0);
}
