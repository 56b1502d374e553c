// Finds the object behind each access to memory, for the passes that do away with pointers.
#pragma once

#include "ir/addresses.h"

// Rewrites copies to accesses, and gives each access a root that is an alloca, a global or a
// parameter. Returns them all, in order of first use.
AccessGroups group_accesses(Module *module);

// legalize_copies.c: memcpy, memmove and memset become loads and stores.
void legalize_copies(Module *module);

// legalize_pointers.c: a pointer that is chosen at run time, kept in memory or turned into an integer
// becomes an object's number and an offset. An access through it is repeated for each object.
void legalize_pointers(Module *module, LLVMValueRef function);
