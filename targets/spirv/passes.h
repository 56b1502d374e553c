// The Vulkan target's passes that need no header of their own.
#pragma once

#include "ir/pass.h"

extern const Pass drop_exports_pass, flatten_resource_arrays_pass, loop_signed_extremes_pass,
    write_spirv_pass, list_vulkan_requirements_pass, validate_for_vulkan_pass;
