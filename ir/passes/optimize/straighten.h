#pragma once

#include "ir/module.h"

// Makes one block of a small function that only computes, with selects for its branches. It leaves any other.
void straighten_function(Module *module, LLVMValueRef function);
