// SPIR-V for Vulkan, by Kiln's own writer.
#pragma once

#include "ir/part.h"

extern const Target spirv_target;
