#include "tools/run/data/numbers.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t load_bits(Scalar scalar, const void *value) {
    uint64_t bits = 0;
    memcpy(&bits, value, scalar_size(scalar));
    return bits;
}

static uint64_t sign_bit(Scalar scalar) {
    return (uint64_t)1 << (scalar_size(scalar) * 8 - 1);
}

static __int128 load_integer(Scalar scalar, const void *value) {
    uint64_t bits = load_bits(scalar, value), sign = sign_bit(scalar);
    return scalar_is_signed(scalar) ? (__int128)(bits ^ sign) - sign : bits;
}

static bool store_integer(Scalar scalar, __int128 value, void *to) {
    __int128 half = sign_bit(scalar), least = scalar_is_signed(scalar) ? -half : 0;
    if (value < least || value >= least + 2 * half)
        return false;
    memcpy(to, &value, scalar_size(scalar));
    return true;
}

double scalar_as_double(Scalar scalar, const void *value) {
    union {
        uint64_t bits;
        __extension__ _Float16 half;
        float single;
        double wide;
    } number = {load_bits(scalar, value)};
    if (!scalar_is_float(scalar))
        return (double)load_integer(scalar, value);
    return scalar == SCALAR_F16 ? (double)number.half : scalar == SCALAR_F64 ? number.wide : number.single;
}

void store_double(Scalar scalar, double value, void *to) {
    __extension__ _Float16 half = scalar == SCALAR_F16 ? (_Float16)value : 0;
    float single = (float)value;
    if (scalar_is_float(scalar))
        memcpy(to,
               scalar == SCALAR_F16   ? (void *)&half
               : scalar == SCALAR_F64 ? (void *)&value
                                      : &single,
               scalar_size(scalar));
    else
        store_integer(scalar, llround(value), to);
}

bool convert_scalar(Scalar from_scalar, const void *from, Scalar to_scalar, void *to) {
    if (from_scalar == to_scalar)
        memcpy(to, from, scalar_size(to_scalar));
    else if (scalar_is_float(to_scalar))
        store_double(to_scalar, scalar_as_double(from_scalar, from), to);
    else
        return !scalar_is_float(from_scalar) && store_integer(to_scalar, load_integer(from_scalar, from), to);
    return true;
}

static bool parse_float(const char *text, Scalar scalar, void *to) {
    char *end = NULL;
    double value = scalar_size(scalar) == sizeof(float) ? strtof(text, &end) : strtod(text, &end);
    if (end == text || (*end && strcmp(end, "f") != 0))
        return false;
    store_double(scalar, value, to);
    return true;
}

bool parse_scalar(const char *text, Scalar scalar, void *to) {
    if (scalar_is_float(scalar))
        return parse_float(text, scalar, to);
    if (scalar == SCALAR_BOOL && (strcmp(text, "true") == 0 || strcmp(text, "false") == 0))
        return store_integer(scalar, *text == 't', to);
    bool is_negative = *text == '-';
    const char *digits = text + (is_negative || *text == '+');
    bool is_hexadecimal = strncasecmp(digits, "0x", 2) == 0;
    char *end = NULL;
    errno = 0;
    __int128 magnitude = strtoull(digits, &end, is_hexadecimal ? 16 : 10);
    if (!isdigit((unsigned char)*digits) || *end || errno)
        return false;
    if (is_hexadecimal && !is_negative && magnitude < 2 * (__int128)sign_bit(scalar)) { // a pattern of bits
        memcpy(to, &magnitude, scalar_size(scalar));
        return true;
    }
    return store_integer(scalar, is_negative ? -magnitude : magnitude, to);
}

static void append_float(Arena *arena, Bytes *text, Scalar scalar, const void *value) {
    const double LARGEST_PLAIN = 1e15;
    double number = scalar_as_double(scalar, value);
    if (isnan(number) || (number == floor(number) && fabs(number) < LARGEST_PLAIN)) {
        bytes_printf(arena, text, "%.0f", isnan(number) ? NAN : number);
        return;
    }
    char digits[DBL_DECIMAL_DIG * 2];
    uint64_t bits = 0;
    for (int precision = 1; precision <= DBL_DECIMAL_DIG && bits != load_bits(scalar, value); precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, number);
        parse_float(digits, scalar, &bits);
    }
    bytes_append_text(arena, text, digits);
}

void append_scalar(Arena *arena, Bytes *text, Scalar scalar, const void *value) {
    if (scalar_is_float(scalar))
        append_float(arena, text, scalar, value);
    else if (scalar_is_signed(scalar))
        bytes_printf(arena, text, "%" PRId64, (int64_t)load_integer(scalar, value));
    else
        bytes_printf(arena, text, "%" PRIu64, load_bits(scalar, value));
}

const char *scalar_text(Arena *arena, Scalar scalar, const void *value) {
    Bytes text = {0};
    append_scalar(arena, &text, scalar, value);
    return text.items;
}

// Neighbouring floats have neighbouring ranks, across zero too.
static __int128 rank_of(Scalar scalar, const void *value) {
    uint64_t bits = load_bits(scalar, value), sign = sign_bit(scalar);
    return bits & sign ? -(__int128)(bits ^ sign) : bits;
}

bool scalars_agree(Scalar scalar, const void *actual, const void *expected, const Tolerance *tolerance) {
    if (!scalar_is_float(scalar))
        return load_bits(scalar, actual) == load_bits(scalar, expected);
    double got = scalar_as_double(scalar, actual), wanted = scalar_as_double(scalar, expected);
    if (isnan(got) || isnan(wanted))
        return isnan(got) && isnan(wanted);
    if (got == wanted || fabs(got - wanted) < tolerance->epsilon)
        return true;
    bool is_denormal = fabs(wanted) < (scalar == SCALAR_F64 ? DBL_MIN : FLT_MIN);
    if (tolerance->denormal_may_flush && is_denormal && got == 0 && !signbit(got) == !signbit(wanted))
        return true;
    if (tolerance->near_zero > 0 && fmin(fabs(got), fabs(wanted)) <= tolerance->near_zero)
        return fabs(got - wanted) <= tolerance->near_zero;
    __int128 distance = rank_of(scalar, actual) - rank_of(scalar, expected);
    return (distance < 0 ? -distance : distance) <= tolerance->ulp;
}
