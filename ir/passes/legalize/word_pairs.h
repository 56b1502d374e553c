// Arithmetic on 64-bit integers, as pairs of words. A word that is known to be zero costs nothing.
#pragma once

#include "ir/ops.h"

// Scalars, or vectors of one length.
typedef struct WordPair {
    LLVMValueRef low, high;
} WordPair;

// Has no `low` for what would need a loop: most divisions of a number beyond 32 bits.
WordPair pair_binary(Module *module, LLVMOpcode opcode, WordPair left, WordPair right);

LLVMValueRef pair_compare(Module *module, LLVMIntPredicate predicate, WordPair left, WordPair right);
WordPair pair_select(Module *module, LLVMValueRef condition, WordPair chosen, WordPair other);
