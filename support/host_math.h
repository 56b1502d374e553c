// Where processors and C libraries differ, a folded constant is what x86-64's instructions give.
#pragma once

#include <math.h>

// The sign of a NaN that an operation made from numbers.
static inline double settle_nan(double result, double left, double right) {
    return isnan(result) && !isnan(left) && !isnan(right) ? copysign(NAN, -1) : result;
}

// Of two zeros, the second.
static inline double settled_min(double left, double right) {
    return left == right ? right : fmin(left, right);
}

static inline double settled_max(double left, double right) {
    return left == right ? right : fmax(left, right);
}
