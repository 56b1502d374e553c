// LLVM's passes on one function, for the passes of this folder that combine them.
#pragma once

#include "ir/llvm_shim.h"
#include "ir/module.h"

bool run_llvm_pass(Module *module, LlvmPass pass, LLVMValueRef function);
void simplify_branches(Module *module, LLVMValueRef function); // as far as the target allows

// Turns variables into values, and leaves SROA only the hard ones. Returns whether anything changed.
bool promote_all_variables(Module *module, LLVMValueRef function);
// The same, but it leaves the source's named variables where keeps_variables_in_memory says so.
void promote_variables(Module *module, LLVMValueRef function);
