// Correctly rounded arithmetic for targets that have no instruction for it.

#define FLOAT_SIGN 0x80000000u
#define FLOAT_INFINITY 0x7f800000u
#define FLOAT_NAN 0x7fc00000u
#define FLOAT_FRACTION_BITS 23
#define FLOAT_BIAS 127
#define DOUBLE_SIGN (1ul << 63)
#define DOUBLE_FRACTION_BITS 52
#define DOUBLE_BIAS 1023

// A finite magnitude other than zero, as significand * 2^exponent with bit 23 of the significand set.
static uint unpack_float(uint magnitude, int *exponent) {
    int field = magnitude >> FLOAT_FRACTION_BITS;
    uint fraction = magnitude & ((1u << FLOAT_FRACTION_BITS) - 1);
    int shift = field ? 0 : __builtin_clz(fraction) - (31 - FLOAT_FRACTION_BITS);
    *exponent = (field ? field : 1) - shift - FLOAT_BIAS - FLOAT_FRACTION_BITS;
    return fraction << shift | 1u << FLOAT_FRACTION_BITS;
}

// Bit 0 of the result remembers whether anything was shifted out.
static ulong shift_right_sticky(ulong value, int count) {
    count = count < 63 ? count : 63;
    return value >> count | (value >> count << count != value);
}

// `with_guard` has two bits more than the float keeps, and `field` is its biased exponent.
static uint round_guarded(uint with_guard, int field) {
    uint rounded = (with_guard + 1 + (with_guard >> 2 & 1)) >> 2;
    return field > 2 * FLOAT_BIAS ? FLOAT_INFINITY
                                  : ((uint)(field < 1 ? 0 : field - 1) << FLOAT_FRACTION_BITS) + rounded;
}

// The bits of the float nearest to magnitude * 2^exponent, where magnitude is between 1 and 2^63.
static uint round_to_float(ulong magnitude, int exponent) {
    uint high = magnitude >> 32;
    int shift = (high ? __builtin_clz(high) : 32 + __builtin_clz((uint)magnitude)) - 1;
    int field = exponent - shift + 62 + FLOAT_BIAS;
    int dropped = 62 - FLOAT_FRACTION_BITS - 2 + (field < 1 ? 1 - field : 0);
    return round_guarded(shift_right_sticky(magnitude << shift, dropped), field);
}

static bool is_zero_or_not_finite(uint magnitude) {
    return magnitude - 1 >= FLOAT_INFINITY - 1;
}

float kiln_fma_f32(float a, float b, float c) {
    uint a_bits = as_uint(a) & ~FLOAT_SIGN, b_bits = as_uint(b) & ~FLOAT_SIGN, c_bits = as_uint(c) & ~FLOAT_SIGN;
    if (is_zero_or_not_finite(a_bits) || is_zero_or_not_finite(b_bits))
        return a * b + c;
    if (is_zero_or_not_finite(c_bits))
        return c_bits ? c : a * b;

    // Both terms are placed just below bit 62, which leaves room for the carry.
    const int product_shift = 14, addend_shift = 38;
    int a_exponent, b_exponent, c_exponent;
    ulong product = (ulong)unpack_float(a_bits, &a_exponent) * unpack_float(b_bits, &b_exponent) << product_shift;
    ulong addend = (ulong)unpack_float(c_bits, &c_exponent) << addend_shift;
    int product_exponent = a_exponent + b_exponent - product_shift;
    int addend_exponent = c_exponent - addend_shift;
    int exponent = product_exponent > addend_exponent ? product_exponent : addend_exponent;
    product = shift_right_sticky(product, exponent - product_exponent);
    addend = shift_right_sticky(addend, exponent - addend_exponent);

    uint product_sign = (as_uint(a) ^ as_uint(b)) & FLOAT_SIGN, addend_sign = as_uint(c) & FLOAT_SIGN;
    long sum = product_sign == addend_sign ? product + addend : product - addend;
    if (sum == 0)
        return 0.0f;
    return as_float((sum < 0 ? addend_sign : product_sign) | round_to_float(sum < 0 ? -sum : sum, exponent));
}

// Long division, a byte at a time. This and the root need no integers of 64 bits.
float kiln_divide_f32(float a, float b) {
    uint a_bits = as_uint(a) & ~FLOAT_SIGN, b_bits = as_uint(b) & ~FLOAT_SIGN;
    uint sign = (as_uint(a) ^ as_uint(b)) & FLOAT_SIGN;
    if (is_zero_or_not_finite(a_bits) || is_zero_or_not_finite(b_bits)) {
        bool is_nan = (a_bits > FLOAT_INFINITY) | (b_bits > FLOAT_INFINITY) | (a_bits == b_bits);
        return as_float(is_nan ? FLOAT_NAN : sign | (a_bits > b_bits ? FLOAT_INFINITY : 0));
    }
    int a_exponent, b_exponent;
    uint dividend = unpack_float(a_bits, &a_exponent), divisor = unpack_float(b_bits, &b_exponent);
    int is_less = dividend < divisor, field = a_exponent - b_exponent - is_less + FLOAT_BIAS;
    uint quotient = 1, rest = (dividend << is_less) - divisor;
    for (int step = 0; step < 3; step++) {
        uint digit = (rest << 8) / divisor;
        quotient = quotient << 8 | digit;
        rest = (rest << 8) - digit * divisor;
    }
    int dropped = field > 0 ? 0 : field > -30 ? 1 - field : 31;
    uint kept = quotient << 1 >> dropped;
    return as_float(sign | round_guarded(kept | (rest != 0) | (kept << dropped != quotient << 1), field));
}

// A bit of the root from each two of the radicand.
float kiln_sqrt_f32(float x) {
    uint bits = as_uint(x);
    if (is_zero_or_not_finite(bits))
        return as_float(bits <= FLOAT_INFINITY || bits == FLOAT_SIGN ? bits : FLOAT_NAN);
    int exponent;
    uint radicand = unpack_float(bits, &exponent), root = 0, rest = 0;
    exponent += FLOAT_FRACTION_BITS;
    radicand <<= 30 - FLOAT_FRACTION_BITS + (exponent & 1);
#pragma unroll
    for (int step = 0; step < FLOAT_FRACTION_BITS + 2; step++, radicand <<= 2) {
        rest = rest << 2 | radicand >> 30;
        uint trial = root << 2 | 1;
        root = root << 1 | (rest >= trial);
        rest -= rest >= trial ? trial : 0;
    }
    return as_float(round_guarded(root << 1 | (rest != 0), (exponent >> 1) + FLOAT_BIAS));
}

static int exponent_of(double x) {
    return (int)((as_ulong(x) & ~DOUBLE_SIGN) >> DOUBLE_FRACTION_BITS) - DOUBLE_BIAS;
}

static double power_of_two(int exponent) {
    return as_double((ulong)(exponent + DOUBLE_BIAS) << DOUBLE_FRACTION_BITS);
}

double kiln_trunc_f64(double x) {
    int exponent = exponent_of(x);
    ulong kept = exponent < 0 ? DOUBLE_SIGN : ~0ul << (DOUBLE_FRACTION_BITS - exponent);
    return exponent >= DOUBLE_FRACTION_BITS ? x : as_double(as_ulong(x) & kept);
}

double kiln_floor_f64(double x) {
    double whole = kiln_trunc_f64(x);
    return whole > x ? whole - 1 : whole;
}

double kiln_ceil_f64(double x) {
    double whole = kiln_trunc_f64(x);
    return whole < x ? whole + 1 : whole;
}

double kiln_rint_f64(double x) {
    double whole = kiln_trunc_f64(x);
    double rest = __builtin_fabs(x - whole);
    bool is_odd = kiln_trunc_f64(whole / 2) != whole / 2;
    return (rest > 0.5) | ((rest == 0.5) & is_odd) ? whole + (x < 0 ? -1 : 1) : whole;
}

// Goldschmidt's iteration from the float square root, then a correction by the exact residual.
double kiln_sqrt_f64(double x) {
    if (!(x > 0) | (x == (double)INFINITY))
        return x < 0 ? (double)NAN : x;
    const int subnormal_lift = 54;
    bool is_subnormal = exponent_of(x) == -DOUBLE_BIAS;
    x = is_subnormal ? x * power_of_two(2 * subnormal_lift) : x;
    int half_exponent = exponent_of(x) >> 1;
    double reduced = x * power_of_two(-2 * half_exponent);
    double reciprocal = 1.0f / __builtin_sqrtf((float)reduced);
    double root = reduced * reciprocal, half_reciprocal = reciprocal / 2;
    for (int step = 0; step < 2; step++) {
        double error = __builtin_fma(-root, half_reciprocal, 0.5);
        root = __builtin_fma(root, error, root);
        half_reciprocal = __builtin_fma(half_reciprocal, error, half_reciprocal);
    }
    root = __builtin_fma(__builtin_fma(-root, root, reduced), half_reciprocal, root);
    return root * power_of_two(half_exponent - (is_subnormal ? subnormal_lift : 0));
}
