// Rewrites what Vulkan has only in another form, so that the writer needs no blocks of its own.
#pragma once

#include "ir/pass.h"

extern const Pass prepare_for_vulkan_pass;
