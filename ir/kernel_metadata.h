// Converts between the interface and the metadata with which Clang and LLVM's back ends describe kernels.
//
// Besides Clang's own kernel_arg_* lists, Kiln's OpenCL C front end attaches two:
//
//     kernel_locations    !{file, line, column} for the kernel, then for each argument
//     kernel_arg_layout   for each argument, its type or the type that it points at:
//         !{"signed" | "unsigned" | "float", size}
//         !{"vector" | "array", size, element, count}
//         !{"struct" | "union", size, name, then for each member: name, offset, type}
#pragma once

#include "ir/module.h"

// Makes an entry point of each spir_kernel function, and removes the metadata that described it.
void normalize_kernel_metadata(Module *module);

// The reverse, for a back end that reads arguments and group sizes from metadata.
void write_kernel_metadata(Module *module, const EntryPoint *kernel);
