// What a module needs of a Vulkan device.
#pragma once

#include "ir/module.h"

// The features, properties and extensions that a device of this Vulkan version (10 to 13) needs for the
// binary, as Vulkan names them. docs/vulkan.md says how to read each kind.
StringVec vulkan_requirements(Module *module, Bytes binary, uint32_t vulkan_version);

// Puts these, and the versions, where reflection finds them.
void record_vulkan_requirements(Module *module, Bytes binary, uint32_t vulkan_version);
