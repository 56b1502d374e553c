// The invariants that passes establish and rely on. docs/shared-ir.md describes each.
#pragma once

#include "ir/module.h"

typedef enum Form {
    FORM_INLINED = 1,
    FORM_DIRECT_HANDLES = 2,
    FORM_BUFFERS_BY_ADDRESS = 4,
    FORM_KERNELS = 8,
    FORM_SHADERS = 16,
    FORM_FLAT_MEMORY = 32,
    FORM_LEGAL_TYPES = 64,
    FORM_MARKED_RESOURCES = 128,
    FORM_LINKED_IMAGES = 256,
} Form;

// Says how the module falls short of one of these Forms, and which pass mends that; or returns NULL.
const char *breach_of_forms(Module *module, uint32_t forms);
