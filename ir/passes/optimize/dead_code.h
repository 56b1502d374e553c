// Removes the instructions and branches that no effect depends on. Loops stay: see dead_loops.h.
// LLVM's ADCE does the same in time that is quadratic in the number of blocks.
#pragma once

#include "ir/module.h"

void remove_dead_code(Module *module, LLVMValueRef function);
