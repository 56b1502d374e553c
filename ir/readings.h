// HLSL can read otherwise for Vulkan: __spirv__ is defined, and vk:: attributes take effect. Saved IR then
// holds both readings, and compiling it keeps the one that the target would have got from the source.
#pragma once

#include "ir/module.h"

// Both have their interface as metadata. One may be NULL, if the source has no such reading. It consumes
// them, and gives the module that holds both.
LLVMModuleRef join_readings(Arena *arena, LLVMModuleRef plain, LLVMModuleRef for_vulkan);

// Leaves the target's reading alone in the module. Returns why it cannot, or NULL.
const char *choose_reading(Module *module);
