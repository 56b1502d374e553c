// Scalars in memory, as text, and compared under a tolerance.
#pragma once

#include "ir/data_type.h"

// Each of these returns false, and stores nothing, if the value is not one of that type.
bool parse_scalar(const char *text, Scalar scalar, void *to);
bool convert_scalar(Scalar from_scalar, const void *from, Scalar to_scalar, void *to);

double scalar_as_double(Scalar scalar, const void *value);
void store_double(Scalar scalar, double value, void *to); // integers take it rounded

// The shortest text that reads back as the same value.
void append_scalar(Arena *arena, Bytes *text, Scalar scalar, const void *value);
const char *scalar_text(Arena *arena, Scalar scalar, const void *value);

// Integers must be equal. So must floats, but that any NaN matches any other and that these allow more.
typedef struct Tolerance {
    uint64_t ulp;
    double epsilon;
    double near_zero; // where either is this small, they may differ by as much, and `ulp` does not count
    bool denormal_may_flush;
} Tolerance;

bool scalars_agree(Scalar scalar, const void *actual, const void *expected, const Tolerance *tolerance);
