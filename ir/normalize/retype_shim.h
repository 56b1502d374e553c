// The edits of the DXIL upgrade that LLVM's C API lacks.
#pragma once

#include <llvm-c/Core.h>

LLVM_C_EXTERN_C_BEGIN

// These change a value in place, and leave it to the caller to make its uses agree.
void llvm_set_type(LLVMValueRef value, LLVMTypeRef type);
void llvm_set_memory_type(LLVMValueRef alloca_or_gep, LLVMTypeRef type);
void llvm_set_initializer_and_type(LLVMValueRef global, LLVMValueRef initializer);

void llvm_drop_poison_flags(LLVMValueRef instruction); // nsw, exact, nnan and the like
void llvm_drop_attachments(LLVMValueRef instruction);

LLVM_C_EXTERN_C_END
