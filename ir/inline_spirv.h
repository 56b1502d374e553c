// The types of inline SPIR-V in code. A value of the interface's `spirv_types[N]` is a
// `target("spirv.Inline", N)`, which no pass looks into.
#pragma once

#include "ir/module.h"

LLVMTypeRef inline_spirv_type(Module *module, uint32_t index);
uint32_t spirv_type_index(LLVMTypeRef type);                           // or UNSET
const DataType *spirv_type_of(const Module *module, LLVMTypeRef type); // or NULL

// What spirv_reference gives.
LLVMTypeRef spirv_reference_type(Module *module);

bool is_spirv_resource(const Resource *resource); // of a kind that only Vulkan has
bool has_spirv_capability(const Interface *interface, uint32_t capability);

// Whether the source spells any SPIR-V, and so answers for its validity.
bool has_inline_spirv(Module *module);
