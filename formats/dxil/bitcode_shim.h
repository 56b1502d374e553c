// LLVM's bitcode reader, with the callbacks that DXIL needs.
#pragma once

#include <llvm-c/Core.h>

LLVM_C_EXTERN_C_BEGIN

// Reads DXIL's bitcode with another data layout, since LLVM refuses DXIL's own. Pointers become opaque,
// so a pointer that metadata holds, unless to a function, is replaced with an undef of what it points at.
// Returns NULL and sets `error`, for LLVMDisposeMessage, if the bitcode is damaged.
LLVMModuleRef llvm_read_dxil(LLVMContextRef context, const char *data, size_t size, const char *data_layout,
                             char **error);

// The same, for a library's code, which needs more of what pointers pointed at. A global variable in metadata
// becomes a node of that undef and itself, and llvm_pointees tells about each function. Of debug
// information, only the lines remain.
LLVMModuleRef llvm_read_linked_dxil(LLVMContextRef context, const char *data, size_t size,
                                    const char *data_layout, char **error);
// A node with an item for each parameter: an undef of what it points at, or none. NULL without any pointer.
LLVMMetadataRef llvm_pointees(LLVMValueRef function);

LLVM_C_EXTERN_C_END
