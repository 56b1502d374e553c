// What `kiln run -g` does for gdb.
#pragma once

#include "ir/options.h"

#include <llvm-c/LLJIT.h>

// For the CPU: -g means -O0 too, unless a level is given.
void prefer_debuggable_code(Options *options);

// Under -g, a JIT that tells a debugger of the code that it loads. Otherwise NULL, which is the default one.
LLVMOrcLLJITBuilderRef jit_builder_for(const Options *options);
