// Converts to and from half precision without a half type. OpenCL C, which calls no built-in function.
#pragma once

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

enum Rounding { ROUND_TO_EVEN, ROUND_TO_ZERO, ROUND_UP, ROUND_DOWN };

#define HALF_SIGN 0x8000
#define HALF_INFINITY 0x7c00
#define HALF_QUIET_NAN 0x7e00
#define HALF_FRACTION_BITS 10
#define HALF_BIAS 15

// Rounds significand * 2^(exponent - 23), where bit 23 is the leading one unless the value is tiny.
static uint round_to_half(bool is_negative, int exponent, uint significand, int rounding) {
    int field = exponent + HALF_BIAS;
    int dropped = MIN(23 - HALF_FRACTION_BITS + MAX(1 - field, 0), 31);
    uint kept = (MAX(field - 1, 0) << HALF_FRACTION_BITS) + (significand >> dropped);
    uint rest = significand & ((1u << dropped) - 1);
    bool rounds_away = rounding == (is_negative ? ROUND_DOWN : ROUND_UP);
    bool goes_up = rounding == ROUND_TO_EVEN ? rest + (kept & 1) > 1u << (dropped - 1) : rounds_away && rest;
    uint largest = rounding == ROUND_TO_EVEN || rounds_away ? HALF_INFINITY : HALF_INFINITY - 1;
    return (is_negative ? HALF_SIGN : 0) | MIN(kept + goes_up, largest);
}

static uint not_finite_half(bool is_negative, bool is_nan) {
    return (is_negative ? HALF_SIGN : 0) | (is_nan ? HALF_QUIET_NAN : HALF_INFINITY);
}

static uint float_to_half(float x, int rounding) {
    uint field = as_uint(x) >> 23 & 0xff, fraction = as_uint(x) & 0x7fffff;
    if (field == 0xff)
        return not_finite_half(as_int(x) < 0, fraction);
    return round_to_half(as_int(x) < 0, (int)field - 127, fraction | (field ? 1 << 23 : 0), rounding);
}

static float half_to_float(uint bits) {
    uint magnitude = bits & ~HALF_SIGN, widened = magnitude << (23 - HALF_FRACTION_BITS);
    float value = magnitude >= HALF_INFINITY             ? as_float(widened | 0x7f800000)
                  : magnitude >> HALF_FRACTION_BITS != 0 ? as_float(widened + ((127 - HALF_BIAS) << 23))
                                                         : magnitude * 0x1p-24f;
    return bits & HALF_SIGN ? -value : value;
}
