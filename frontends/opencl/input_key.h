// What stands for a source of OpenCL C, where a caller keeps results.
#pragma once

#include "frontends/opencl/clang_shim.h"
#include "ir/module.h"

// Preprocesses, and calls takes_shortcut.
bool takes_opencl_shortcut(Module *module, ClangJob job);
