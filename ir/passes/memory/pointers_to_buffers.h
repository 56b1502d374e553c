// Turns kernels into shaders, whose arguments are resources. docs/porting.md has the bindings.
#pragma once

#include "ir/pass.h"

// Needs inline_all before it, and flatten_memory after it.
extern const Pass pointers_to_buffers_pass;

// Where a kernel's constant buffer has what the launcher supplies, and where its values begin.
enum {
    GROUP_COUNT_OFFSET = 0,
    WORK_DIM_OFFSET = 12,
    GLOBAL_OFFSET_OFFSET = 16,
    OPAQUE_IMAGES_OFFSET = 28,
    FIRST_VALUE_OFFSET = 32
};
