// Bounds on what a number can be, so that a guard against the rest can be left out.
#pragma once

#include "ir/module.h"

// It covers all components, and allows for a driver that rounds or orders the arithmetic otherwise.
typedef struct Range {
    double low, high; // either may be infinite
    bool may_be_nan;
} Range;

// `known` starts empty, and is good until the code changes.
Range float_range(Module *module, Map *known, LLVMValueRef value);
