// What Vulkan's registry asks of a device for each capability and extension of SPIR-V.
#pragma once

#include <stdint.h>

typedef struct Requirement {
    const char *feature;   // or a property; or NULL
    const char *extension; // or NULL
    uint32_t core_version; // from which the extension is not needed; or 0
} Requirement;

// Empty where every device has it, or where the instructions that use it decide.
Requirement capability_requirement(uint32_t capability);

// Empty for an extension that the tables lack.
Requirement extension_requirement(const char *name);
