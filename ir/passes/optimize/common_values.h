// Computes each value once: folds instructions, merges those that repeat an earlier one, forwards stores to
// loads, and gives a branch's arms its condition as a constant. It does EarlyCSE's work with one table
// look-up for an instruction, and needs none of LLVM's analyses.
#pragma once

#include "ir/module.h"

void merge_common_values(Module *module, LLVMValueRef function);
