// Keeps SROA from promoting the pieces that it cuts variables into, for one thread alone.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

// These enclose everything that may run SROA, and do not nest.
void llvm_begin_sroa(bool promotes);
void llvm_end_sroa(void);

LLVM_C_EXTERN_C_END
