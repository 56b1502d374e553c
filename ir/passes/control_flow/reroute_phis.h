// Brings phis up to date after edges were led through new blocks.
#pragma once

#include "ir/module.h"

// Blocks numbered below `first_new` are the old ones, which the phis still name. New blocks get phis where
// different values meet. They must form no cycle of their own.
void reroute_phis(Module *module, LLVMValueRef function, unsigned first_new);
