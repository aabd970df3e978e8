// Float built-ins that GLSL 1 lacks.

T round_even(const T x) {
    T whole = floor(x), rest = x - whole, odd = 2.0 * fract(whole * 0.5);
    return whole + step(0.5, rest) * max(odd, 1.0 - step(rest, T(0.5)));
}

T truncate(const T x) { return sign(x) * floor(abs(x)); }

T hyperbolic_sine(const T x) { return (exp(x) - exp(-x)) * 0.5; }

T hyperbolic_cosine(const T x) { return (exp(x) + exp(-x)) * 0.5; }

T hyperbolic_tangent(const T x) {
    // Past 10 the result is 1 in a float, and exp() would soon overflow.
    T e = exp(2.0 * clamp(x, -10.0, 10.0));
    return (e - 1.0) / (e + 1.0);
}

T area_sine(const T x) { return sign(x) * log(abs(x) + sqrt(x * x + 1.0)); }

T area_cosine(const T x) { return log(x + sqrt(x * x - 1.0)); }

T area_tangent(const T x) { return 0.5 * log((1.0 + x) / (1.0 - x)); }

float load_exponent(const float x, const int n) { return times_power(x, float(n)); }

int split_exponent(const float x) { return x == 0.0 ? 0 : int(binary_exponent(abs(x))) + 1; }
