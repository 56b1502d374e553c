// What the steps of linking share.
#pragma once

#include "ir/build.h"
#include "ir/link/link.h"
#include "ir/ops.h"

// records.c
// `numbers` has the new index of each record.
void renumber_operands(Module *module, Op op, unsigned operand, const uint32_t *numbers);
void renumber_resources(Module *module, const uint32_t *numbers);
bool have_same_type(const DataType *a, const DataType *b, bool compares_names);
// Drops the resources that nothing names, and makes one of those that have one name.
void merge_resources(Module *module);

// parameters.c
bool can_call_directly(Module *module, const EntryPoint *import, const EntryPoint *definition);
// A copy of an exported function that takes the address of a variable for each block.
LLVMValueRef make_callable(Module *module, const EntryPoint *definition);
// Has `caller` call that copy wherever it calls the import.
void call_directly(Module *module, LLVMValueRef caller, uint32_t import, const EntryPoint *definition,
                   LLVMValueRef callable);
