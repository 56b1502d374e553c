// The parts of OpenCL C's built-ins that libclc lacks and that are best written in OpenCL C.
#include "ir/builtins/library/half_bits.h"

// Half precision. Halves travel as their bits, so that a target needs no half type.

uint kiln_float_to_half(float x, int rounding) {
    return float_to_half(x, rounding);
}

float kiln_half_to_float(uint bits) { return half_to_float(bits & 0xffff); }

uint kiln_double_to_half(double x, int rounding) {
    uint2 words = as_uint2(x);
    uint field = words.hi >> 20 & 0x7ff;
    uint fraction = (words.hi & 0xfffff) << 3 | (words.lo != 0); // the low word only breaks ties
    if (field == 0x7ff)
        return not_finite_half(words.hi >> 31, fraction);
    return round_to_half(words.hi >> 31, (int)field - 1023, fraction | (field ? 1 << 23 : 0), rounding);
}

// Toward zero, up or down. The bits that a double has no room for are cut from the magnitude.
double kiln_long_to_double(ulong x, int is_signed, int rounding) {
    bool is_negative = is_signed && (long)x < 0;
    ulong magnitude = is_negative ? -x : x, unit = 1;
    for (int bit = DBL_MANT_DIG; bit < 64; bit++)
        unit <<= magnitude >> bit != 0;
    bool grows = (magnitude & (unit - 1)) && rounding == (is_negative ? ROUND_DOWN : ROUND_UP);
    double result = (double)(magnitude & -unit) + (grows ? (double)unit : 0.0);
    return is_negative ? -result : result;
}

ushort kiln_half_nan(ushort code) {
    return code | HALF_QUIET_NAN;
}

ushort kiln_half_isnormal(ushort x) {
    return (x & HALF_INFINITY) != 0 && (x & HALF_INFINITY) != HALF_INFINITY;
}

// Numbers the halves in their order.
static int rank_half(ushort x) {
    return x & HALF_SIGN ? -(x & ~HALF_SIGN) : x;
}

ushort kiln_half_nextafter(ushort x, ushort toward) {
    if ((x & ~HALF_SIGN) > HALF_INFINITY || (toward & ~HALF_SIGN) > HALF_INFINITY)
        return HALF_QUIET_NAN;
    if (rank_half(x) == rank_half(toward))
        return toward;
    int next = rank_half(x) + (rank_half(toward) > rank_half(x) ? 1 : -1);
    return next < 0 ? HALF_SIGN | -next : next ? next : x & HALF_SIGN;
}

// Functions that libclc gets wrong.

long kiln_mad_sat_l(long a, long b, long c) {
    ulong product = (ulong)a * (ulong)b, low = product + (ulong)c;
    long high = mul_hi(a, b) + (c >> 63) + (low < product);
    return high == (long)low >> 63 ? (long)low : high < 0 ? LONG_MIN : LONG_MAX;
}

// `reach` has the sign of the power's binary logarithm, and is no larger.
double kiln_limit_power(double power, double x, double y) {
    double size = __builtin_fabs(x), reach = y * (size > 2 ? 1 : size - 1);
    if (__builtin_fabs(reach) > 4096 && (x > 0 || (x < 0 && power == power)))
        return __builtin_copysign(reach > 0 ? (double)INFINITY : 0.0, x > 0 ? 1.0 : power);
    return power;
}

// Stirling's series from `least` up, the recurrence below that, and the reflection for negative numbers.
// The power is taken in two halves, because the whole would overflow first.
#define DEFINE_GAMMA(Type, code, least, greatest, series) \
    Type kiln_tgamma_##code(Type x) { \
        if (x < 0 && x == floor(x)) \
            return NAN; \
        bool reflects = x < -least; \
        Type y = fmin(reflects ? -x : x, greatest), divisor = 1, lost = 0; \
        for (; y < least; y += 1) { \
            divisor *= y; \
            lost += y - (y + 1 - 1); /* what the next sum rounds away */ \
        } \
        Type r = 1 / y, square = r * r, half_power = pow(y, y / 2 - 0.25f); \
        Type rest = (Type)2.5066282746310005 * exp(r * (series) + lost * log(y)) * (half_power * exp(-y)); \
        Type result = reflects ? (Type)M_PI / (-x * sinpi(x) * rest) / half_power : rest / divisor * half_power; \
        return isnan(x) ? x : result; \
    }

#define STIRLING_START(Type, more) ((Type)(1.0 / 12) - square * ((Type)(1.0 / 360) - square * ((Type)(1.0 / 1260) - (more))))
DEFINE_GAMMA(float, f, 5.0f, 46.0f, STIRLING_START(float, square / 1680))
DEFINE_GAMMA(double, d, 10.0, 200.0,
             STIRLING_START(double, square * (1.0 / 1680 - square * (1.0 / 1188 - square * (691.0 / 360360 - square / 156)))))

// Image addressing, along one axis. A place outside the image stands for the border.

#define ADDRESS_MODE(sampler) ((sampler) & 0xe)

int kiln_image_texel(int at, int extent, int sampler) {
    return ADDRESS_MODE(sampler) == CLK_ADDRESS_CLAMP ? at : clamp(at, 0, extent - 1);
}

int kiln_image_layer(float at, int layers) {
    return clamp(rint(at), 0.0f, layers - 1.0f);
}

// The two texels that a linear filter blends, and the bits of the second's weight. The nearest filter
// takes the first.
int3 kiln_image_taps(float at, int extent, int sampler) {
    bool repeats = ADDRESS_MODE(sampler) == CLK_ADDRESS_REPEAT;
    if (repeats)
        at -= floor(at);
    else if (ADDRESS_MODE(sampler) == CLK_ADDRESS_MIRRORED_REPEAT)
        at = fabs(at - 2 * rint(at / 2));
    if (sampler & CLK_NORMALIZED_COORDS_TRUE)
        at *= extent;
    if (sampler & CLK_FILTER_LINEAR)
        at -= 0.5f;
    int first = clamp(floor(at), -2.0f, (float)extent), second = first + 1;
    if (repeats) {
        first = first < 0 ? extent - 1 : first >= extent ? 0 : first;
        second = second >= extent ? 0 : second;
    }
    return (int3)(kiln_image_texel(first, extent, sampler), kiln_image_texel(second, extent, sampler),
                  as_int(at - floor(at)));
}

// Work-group collectives. `scratch` has an element for each work-item.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

static uint item_at(size_t x, size_t y, size_t z) {
    return (z * get_local_size(1) + y) * get_local_size(0) + x;
}

static uint this_item(void) {
    return item_at(get_local_id(0), get_local_id(1), get_local_id(2));
}

static uint item_count(void) {
    return item_at(0, 0, get_local_size(2));
}

#define add(a, b) ((a) + (b))

#define DEFINE_SCANS(Type, code, operation, identity) \
    /* Returns the inclusive scan at the work-item `wanted`, or the identity if there is none. */ \
    static Type scan_##operation##_##code(local Type *scratch, Type value, uint wanted) { \
        uint item = this_item(); \
        scratch[item] = value; \
        barrier(CLK_LOCAL_MEM_FENCE); \
        for (uint distance = 1; distance < item_count(); distance *= 2) { \
            if (item >= distance) \
                value = operation(scratch[item - distance], value); \
            barrier(CLK_LOCAL_MEM_FENCE); \
            scratch[item] = value; \
            barrier(CLK_LOCAL_MEM_FENCE); \
        } \
        Type result = wanted < item_count() ? scratch[wanted] : (identity); \
        barrier(CLK_LOCAL_MEM_FENCE); \
        return result; \
    } \
    Type kiln_reduce_##operation##_##code(local Type *scratch, Type value) { \
        return scan_##operation##_##code(scratch, value, item_count() - 1); \
    } \
    Type kiln_scan_inclusive_##operation##_##code(local Type *scratch, Type value) { \
        return scan_##operation##_##code(scratch, value, this_item()); \
    } \
    Type kiln_scan_exclusive_##operation##_##code(local Type *scratch, Type value) { \
        return scan_##operation##_##code(scratch, value, this_item() - 1); \
    }

// `code` is the type's mangled name.
#define DEFINE_COLLECTIVES(Type, code, least, greatest) \
    DEFINE_SCANS(Type, code, add, 0) \
    DEFINE_SCANS(Type, code, min, greatest) \
    DEFINE_SCANS(Type, code, max, least) \
    Type kiln_broadcast_##code(local Type *scratch, Type value, size_t x, size_t y, size_t z) { \
        if (this_item() == item_at(x, y, z)) \
            *scratch = value; \
        barrier(CLK_LOCAL_MEM_FENCE); \
        value = *scratch; \
        barrier(CLK_LOCAL_MEM_FENCE); \
        return value; \
    }

DEFINE_COLLECTIVES(int, i, INT_MIN, INT_MAX)
DEFINE_COLLECTIVES(uint, j, 0, UINT_MAX)
DEFINE_COLLECTIVES(long, l, LONG_MIN, LONG_MAX)
DEFINE_COLLECTIVES(ulong, m, 0, ULONG_MAX)
DEFINE_COLLECTIVES(half, Dh, -(half)INFINITY, (half)INFINITY)
DEFINE_COLLECTIVES(float, f, -INFINITY, INFINITY)
DEFINE_COLLECTIVES(double, d, -(double)INFINITY, (double)INFINITY)

int kiln_any_i(local int *scratch, int predicate) {
    return kiln_reduce_max_i(scratch, predicate != 0);
}

int kiln_all_i(local int *scratch, int predicate) {
    return kiln_reduce_min_i(scratch, predicate != 0);
}
