// LLVM's bitcode reader, with the callbacks that DXIL needs, and the edits of its upgrade that the C API
// lacks.
#pragma once

#include <llvm-c/Core.h>

LLVM_C_EXTERN_C_BEGIN

// Reads DXIL's bitcode with another data layout, since LLVM refuses DXIL's own. Pointers become opaque,
// so a pointer that metadata holds, unless to a function, is replaced with an undef of what it points at.
// Returns NULL and sets `error`, for LLVMDisposeMessage, if the bitcode is damaged.
LLVMModuleRef llvm_read_dxil(LLVMContextRef context, const char *data, size_t size, const char *data_layout,
                             char **error);

// These change a value in place, and leave it to the caller to make its uses agree.
void llvm_set_type(LLVMValueRef value, LLVMTypeRef type);
void llvm_set_memory_type(LLVMValueRef alloca_or_gep, LLVMTypeRef type);
void llvm_set_initializer_and_type(LLVMValueRef global, LLVMValueRef initializer);

void llvm_drop_poison_flags(LLVMValueRef instruction); // nsw, exact, nnan and the like
void llvm_drop_attachments(LLVMValueRef instruction);

LLVM_C_EXTERN_C_END
