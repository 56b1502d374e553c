// AMD machine code: a linked HSA code object for compute, and an object to study for graphics stages.
#pragma once

#include "ir/part.h"

extern const Target amdgpu_target;

void initialize_amdgpu_target(void);
