// Vulkan SPIR-V as input. docs/spirv-input.md says what becomes of it.
#pragma once

#include "ir/part.h"

extern const Frontend spirv_frontend;

bool is_spirv(const SourceFile *source); // in either byte order
