// Linking: joins libraries in the shared IR, and makes a shader or another library of them.
#pragma once

#include "ir/module.h"

// Adds a library of the same context to the module's own, and disposes of its code.
void append_library(Module *module, LLVMModuleRef code, const Interface *interface);

// Leads calls to the functions that define them, and keeps only what the result needs: the shader that
// the options name, or else all that a library exports.
void resolve_links(Module *module, bool makes_shader);
