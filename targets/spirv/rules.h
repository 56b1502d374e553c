// What a source can ask for but Vulkan does not allow, reported where it is declared.
#pragma once

#include "ir/pass.h"

// It runs after layouts are assigned.
extern const Pass check_vulkan_rules_pass;
