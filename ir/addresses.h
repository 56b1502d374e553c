// Pointers as an object and a sum of scaled indices, for targets that have no pointers.
#pragma once

#include "ir/build.h"

typedef struct AddressTerm {
    LLVMValueRef index;
    int64_t stride;
    uint32_t count; // of the array that it indexes, or 0 if that is not known
} AddressTerm;

typedef struct Address {
    LLVMValueRef root; // what is left of the pointer without its GEPs and casts
    int64_t constant;
    Vec(AddressTerm) terms;
    uint32_t alignment; // that the sum is known to have
} Address;

// A load, a store or an atomic operation.
typedef struct Access {
    LLVMValueRef instruction;
    LLVMTypeRef type;
    Address address;
} Access;

typedef Vec(Access) AccessVec;

// The accesses that have one root.
typedef struct AccessGroup {
    LLVMValueRef root;
    AccessVec accesses;
} AccessGroup;

typedef Vec(AccessGroup) AccessGroups;

Address address_of(Module *module, LLVMValueRef pointer);
Address address_plus(Address address, uint64_t bytes);

// The offset as an i32, in units of `unit` bytes (a power of two), rounded down.
LLVMValueRef build_offset(Module *module, const Address *address, uint32_t unit);

// Which operand of an access is its pointer; or -1 for any other instruction.
int pointer_operand(LLVMValueRef instruction);
Access describe_access(Module *module, LLVMValueRef instruction);
bool is_memory_pointer(LLVMTypeRef type); // and not a handle

// A pointer that was advanced again and again would make each access add up all the steps before it.
void shorten_pointer_chains(Module *module, LLVMValueRef function);

// Erases the GEPs and casts that lead on from `root`, once no access uses them.
void erase_derived_pointers(LLVMValueRef root);
