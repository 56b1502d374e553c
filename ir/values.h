// Small facts about LLVM values, and constants and metadata to attach to them.
#pragma once

#include "ir/module.h"

// Of an instruction or a constant expression; otherwise 0.
LLVMOpcode opcode_of(LLVMValueRef value);

// Whether it is an instruction that truncates or extends an integer.
bool is_width_change(LLVMValueRef value);

// Whether it calls llvm.lifetime.start or llvm.lifetime.end.
bool marks_lifetime(LLVMValueRef value);

// A private global that holds `text`. Its name starts with CONSTANT_STRING_NAME.
#define CONSTANT_STRING_NAME "kiln_string"
LLVMValueRef add_constant_string(Module *module, const char *text, unsigned space);

void set_metadata(Module *module, LLVMValueRef instruction, const char *kind, LLVMMetadataRef node);
void set_metadata_list(Module *module, LLVMValueRef instruction, const char *kind, LLVMMetadataRef *items,
                       size_t count);
