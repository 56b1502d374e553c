// What a module needs on its way to a back end, and LLVM's C API cannot do.
#pragma once

#include <llvm-c/Types.h>

// Address space N becomes spaces[N], for N below `count`.
void remap_address_spaces(LLVMModuleRef c_module, const unsigned *spaces, unsigned count);

// Drops the address space that Clang puts in variables' locations for SPIR. Gathers the declarations
// of variables after the allocas, and puts a record about a value after that value.
void retarget_debug_records(LLVMValueRef c_function);

// Works out the constant operands that LLVM leaves as expressions until it knows a data layout.
void fold_constant_operands(LLVMValueRef c_function);
