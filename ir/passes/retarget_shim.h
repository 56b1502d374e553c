// Renumbers address spaces throughout a module, which LLVM's C API cannot do.
#pragma once

#include <llvm-c/Types.h>

// Address space N becomes spaces[N], for N below `count`.
void remap_address_spaces(LLVMModuleRef module, const unsigned *spaces, unsigned count);
