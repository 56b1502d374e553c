// The table of front ends and targets. The small program leaves some out, and hands over to the
// full one when it needs them.
#pragma once

#include "ir/part.h"

typedef struct FrontendRow {
    const char *name;         // as -x spells it
    const Frontend *frontend; // NULL if this build lacks it
} FrontendRow;

typedef struct TargetRow {
    const char *name;      // as -t spells it
    const char *extension; // of its files
    const Target *target;  // NULL if this build lacks it
} TargetRow;

// Both end with a row that has no name.
extern const FrontendRow FRONTENDS[];
extern const TargetRow TARGETS[];

extern const Pass *const LINK_BUILTINS; // NULL if this build lacks it
extern const bool IS_FULL_BUILD;
