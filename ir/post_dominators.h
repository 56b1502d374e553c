// LLVM's post-dominator tree, which its C API lacks.
#pragma once

#include <llvm-c/Core.h>

LLVM_C_EXTERN_C_BEGIN

// Stores each block's immediate post-dominator at the block's number; NULL stands for the function's end.
void llvm_find_post_dominators(LLVMValueRef function, LLVMBasicBlockRef *by_number);

LLVM_C_EXTERN_C_END
