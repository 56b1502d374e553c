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

// The -cl- options that leave no trace in a kernel's instructions. A kernel keeps them as attributes, so
// that saved IR has them too.
#define EXACT_DIVISION_OPTION "-cl-fp32-correctly-rounded-divide-sqrt"
#define FLUSHING_OPTION "-cl-denorms-are-zero"
void record_build_options(Module *module);
bool has_build_option(const Module *module, LLVMValueRef kernel, const char *option);

// For targets with a choice. By default a shader does, as Direct3D asks, and a kernel does not.
bool may_flush_denormals(const Module *module, const EntryPoint *entry, bool is_shader);
