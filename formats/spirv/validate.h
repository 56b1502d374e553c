// SPIRV-Tools' validator, for both kinds of SPIR-V.
#pragma once

#include "support/vec.h"

typedef struct SpirvRules {
    uint32_t vulkan_version; // 10 to 13, or 0 for no environment's rules
    bool has_scalar_blocks;
    bool may_be_later;    // than the linked validator, in ways that Kiln's own extensions do not show
    bool has_no_stand_in; // it is judged only by a validator that can read all of it
} SpirvRules;

typedef struct SpirvVerdict {
    const char *problem; // NULL for a valid module
    bool is_past_limit;  // it breaks only the universal limits of SPIR-V, which a valid source can exceed
} SpirvVerdict;

SpirvVerdict spirv_validate(Arena *arena, const uint32_t *words, size_t count, SpirvRules rules);
