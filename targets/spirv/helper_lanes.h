// Gives a pixel shader's helper lanes their meaning in Direct3D: a discarded pixel becomes one, and they
// serve derivatives and quad operations, but count for no other wave operation.
#pragma once

#include "ir/pass.h"

// Vulkan lets helpers take part in subgroup operations, so this gives them neutral operands.
extern const Pass exclude_helper_lanes_pass;

// Where -fspv-extension rules out demotion, a discarded pixel goes on without effects, and ends at the
// return.
extern const Pass defer_discards_pass;

// Whether a discarded pixel goes on as a helper. That needs a device feature before Vulkan 1.3, so there
// the invocation ends unless the extension is named, or its neighbours may still need it.
bool discard_demotes(Module *module);
