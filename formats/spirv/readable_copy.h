// A copy of a module for the validator, without what the linked SPIRV-Tools is too old to judge.
#pragma once

#include "ir/module.h"

// Gives no words if the validator can take the module as it is.
WordVec readable_copy(Module *module, const uint32_t *words, size_t count);
