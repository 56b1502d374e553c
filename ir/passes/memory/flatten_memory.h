// Makes every variable an array of one type, for targets without pointers. See docs/shared-ir.md.
#pragma once

#include "ir/pass.h"

extern const Pass flatten_memory_pass;

// The index of the specialization constant that gives a local array's length; or UNSET.
uint32_t launch_length_of(Module *module, LLVMValueRef global);
void set_launch_length(Module *module, LLVMValueRef global, uint32_t spec_constant);

// Into zeroed bytes. Returns false if the constant holds anything but numbers.
bool write_constant(Module *module, LLVMValueRef constant, uint8_t *bytes);
