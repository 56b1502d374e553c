// The steps that only a DXIL library needs on its way to the shared IR.
#pragma once

#include "ir/normalize/reader.h"

// read_library.c
bool is_dxil_handle(LLVMTypeRef type);
const char *unmangled_name(Arena *arena, const char *name);
LLVMTypeRef pointee_type(Module *module, LLVMValueRef function, unsigned parameter); // or NULL
const DataType *passed_type(DxilReader *reader, LLVMTypeRef type, ValueVec tags);    // NULL if it has none
uint32_t add_passed_block(DxilReader *reader, ResourceKind kind, const DataType *type);

// upgrade_layout.c: memory holds only scalars and handles, which lie alike in every data layout.
void unpack_memory(Module *module);
LLVMTypeRef unpacked_type(Module *module, LLVMTypeRef type);
LLVMValueRef load_unpacked(Module *module, LLVMTypeRef type, LLVMValueRef pointer);
void store_unpacked(Module *module, LLVMValueRef value, LLVMValueRef pointer);
void fold_aggregates(LLVMValueRef function);

// upgrade_linkage.c
void upgrade_signatures(DxilReader *reader);

// upgrade_library.c
void upgrade_library(DxilReader *reader);
