// Moves and copies code between functions and modules of one context, which LLVM's C API cannot.
#pragma once

#include <llvm-c/Core.h>

LLVM_C_EXTERN_C_BEGIN

LLVMValueRef llvm_clone_function(LLVMValueRef function);
// Gives `to` the blocks, the function attributes and the debug scope of `from`, whose parameters stay in use.
void llvm_move_body(LLVMValueRef from, LLVMValueRef to);
// Moves all that `from` holds. Declarations of one name become one, and any other name that is taken changes.
void llvm_move_module(LLVMModuleRef from, LLVMModuleRef to);

LLVM_C_EXTERN_C_END
