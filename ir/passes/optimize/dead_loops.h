// Removes loops that have no effect and whose results nothing uses, so that their resources go too.
#pragma once

#include "ir/module.h"

// Leaves them unreachable, and returns whether there were any.
bool bypass_dead_loops(Module *module, LLVMValueRef function);
