// Accesses of any type and alignment, to memory that can only be reached in whole units.
#pragma once

#include "ir/addresses.h"
#include "ir/ops.h"

// The first member of a struct that says where the memory is.
typedef struct Storage {
    uint32_t unit;  // in bytes
    bool is_shared; // other threads may write the rest of a unit
    // These take scalars and vectors whose components are whole units, aligned to their size.
    LLVMValueRef (*load)(Module *module, const struct Storage *storage, const Address *address,
                         LLVMTypeRef type);
    void (*store)(Module *module, const struct Storage *storage, const Address *address, LLVMValueRef value);
    // Takes integers, and gives the old value. `compare` is NULL but for ATOMIC_COMPARE_EXCHANGE.
    LLVMValueRef (*update)(Module *module, const struct Storage *storage, const Address *address,
                           Atomic atomic, LLVMValueRef value, LLVMValueRef compare);
    // Takes an integer that is narrower than a unit, and returns false if it has no such store. Or NULL.
    bool (*store_part)(Module *module, const struct Storage *storage, const Address *address,
                       LLVMValueRef value);
} Storage;

LLVMValueRef load_from_storage(Module *module, const Storage *storage, Address address, LLVMTypeRef type);

// Replaces each access with what the storage can do, and erases the pointers that they went through.
void lower_accesses(Module *module, const Storage *storage, const AccessGroup *group);

// The members of a struct or the elements of an array; 0 for any other type.
uint32_t member_count(LLVMTypeRef type);
LLVMTypeRef member_type(LLVMTypeRef type, uint32_t index);
uint64_t member_offset(Module *module, LLVMTypeRef type, uint32_t index); // of a vector's component too
bool is_aggregate_type(LLVMTypeRef type);
