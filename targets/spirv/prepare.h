// Rewrites what Vulkan has only in another form, so that the writer needs no blocks of its own.
#pragma once

#include "ir/pass.h"

extern const Pass prepare_for_vulkan_pass;

// Whether a discarded pixel goes on as a helper, as on Direct3D. That needs a device feature before
// Vulkan 1.3, so there, like dxc, Kiln ends the invocation unless the extension is named.
bool discard_demotes(const Module *module);
