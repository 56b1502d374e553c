// Which processor the code is for, and what that asks of the machine that runs it.
#pragma once

#include "ir/back_end/back_end.h"

// What -mcpu calls the processor that Kiln runs on.
#define NATIVE_PROCESSOR "native"

// A feature that the module needs and this machine lacks, or NULL.
const char *feature_missing_here(Module *module);
