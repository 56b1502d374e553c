// Changes the parameters of an entry point's function.
#pragma once

#include "ir/build.h"

// Gives the entry point a new function with these parameter types, moves the body there, and returns
// the old function. The caller replaces the old parameters, which the body still uses, and deletes it.
LLVMValueRef move_entry_body(Module *module, EntryPoint *entry, LLVMTypeRef *types, unsigned count);

// The same, with a type for each of the kernel's arguments. Parameters that keep their position and
// type are already replaced.
LLVMValueRef change_kernel_parameters(Module *module, EntryPoint *kernel, LLVMTypeRef *types);

// LAUNCH_OPAQUE_IMAGES has a bit for each of these arguments, in order.
enum { IMAGES_PER_WORD = 32 };
static inline bool is_sampled_image(const KernelArgument *argument) {
    return argument->kind == ARGUMENT_IMAGE && !argument->is_writable;
}

// Appends a 32-bit argument for each name, which the launcher supplies.
void add_launch_words(Module *module, EntryPoint *kernel, StringVec names, LaunchValue value);
// The one after `rank` others of its kind, or NULL.
const KernelArgument *find_launch_word(const EntryPoint *kernel, LaunchValue value, uint32_t rank);

// After move_entry_body: reads the old parameters from a block in memory, where they lie as in a C
// struct, and deletes the old function. Sets each argument's offset and returns the block's size.
uint32_t load_arguments_from_block(Module *module, EntryPoint *kernel, LLVMValueRef old, LLVMValueRef block);

// The type that a parameter passes by value through a pointer, or NULL.
LLVMTypeRef byval_type(LLVMValueRef function, unsigned parameter);
void add_parameter_attribute(Module *module, LLVMValueRef function, unsigned parameter, const char *name,
                             uint64_t value);

void position_at_start(Module *module, LLVMValueRef function); // after its allocas
LLVMValueRef build_byte_offset(Module *module, LLVMValueRef pointer, LLVMValueRef offset);
LLVMValueRef build_field_load(Module *module, LLVMTypeRef type, LLVMValueRef record, uint64_t offset);
