// Checks a module against docs/shared-ir.md. Each function returns NULL, or what is wrong.
#pragma once

#include "ir/module.h"

// LLVM's rules alone, for a module that has left the dialect.
const char *check_with_llvm(Module *module);

// What holds after every pass until then: LLVM's rules, the table of operations, and the interface's indices.
const char *verify_module(Module *module);

// Also all else that the passes and targets assume of a front end, for IR that was read and not made.
const char *verify_input(Module *module);

// The calls of operations alone. Inlining and resolve_handles show more of their operands.
const char *verify_operations(Module *module);

// Whether the handle in operand `slot` of a verified call can be that of `resource`; NULL is a ray query.
bool can_take_handle(Module *module, LLVMValueRef call, unsigned slot, const Resource *resource);
