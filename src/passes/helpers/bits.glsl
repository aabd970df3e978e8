// GLSL 4's integer built-ins, from the operators of GLSL 3.

X field_extract(const X value, const int offset, const int count) {
    return count == 0 ? X(0) : value << (32 - offset - count) >> (32 - count);
}

X field_insert(const X base, const X field, const int offset, const int count) {
    uint mask = count == 0 ? 0u : 0xffffffffu >> (32 - count) << offset;
    return X(U(base) & ~mask | U(field) << offset & mask);
}

X reverse_bits(const X value) {
    U pairs = U(value) >> 1 & 0x55555555u | (U(value) & 0x55555555u) << 1;
    U nibbles = pairs >> 2 & 0x33333333u | (pairs & 0x33333333u) << 2;
    U bytes = nibbles >> 4 & 0x0f0f0f0fu | (nibbles & 0x0f0f0f0fu) << 4;
    U halves = bytes >> 8 & 0x00ff00ffu | (bytes & 0x00ff00ffu) << 8;
    return X(halves >> 16 | halves << 16);
}

I count_ones(const U value) {
    U pairs = value - (value >> 1 & 0x55555555u);
    U nibbles = (pairs & 0x33333333u) + (pairs >> 2 & 0x33333333u);
    return I((nibbles + (nibbles >> 4) & 0x0f0f0f0fu) * 0x01010101u >> 24);
}

I count_bits(const X value) { return count_ones(U(value)); }

I lowest_bit(const X value) { return count_ones(U(value) ^ U(value) - 1u) * I(min(U(value), 1u)) - 1; }

I highest_bit(const X value) {
    U filled = U(value) | U(value) >> 1;
    filled |= filled >> 2;
    filled |= filled >> 4;
    filled |= filled >> 8;
    return count_ones(filled | filled >> 16) - 1;
}

I highest_signed_bit(const X value) { return highest_bit(value ^ value >> 31); }

U carry_of_sum(const U a, const U b) { return (a & b | (a | b) & ~(a + b)) >> 31; }

U borrow_of_difference(const U a, const U b) { return (~a & b | (~a | b) & a - b) >> 31; }

U high_product(const U a, const U b) {
    U low = (a & 0xffffu) * (b & 0xffffu), left = (a >> 16) * (b & 0xffffu), right = (a & 0xffffu) * (b >> 16);
    U middle = (low >> 16) + (left & 0xffffu) + (right & 0xffffu);
    return (a >> 16) * (b >> 16) + (left >> 16) + (right >> 16) + (middle >> 16);
}

I high_signed_product(const I a, const I b) { return I(high_product(U(a), U(b))) - (a >> 31 & b) - (b >> 31 & a); }
