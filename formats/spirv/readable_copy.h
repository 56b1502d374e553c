// A copy of a module for the validator, without what the linked SPIRV-Tools is too old to judge.
#pragma once

#include "support/vec.h"

// Gives no words if the validator can take the module as it is. See SpirvRules for `may_be_later`.
WordVec readable_copy(Arena *arena, const uint32_t *words, size_t count, bool may_be_later);

bool spirv_parses(const uint32_t *words, size_t count); // with the linked SPIRV-Tools
