// Rewires a function's control flow into SPIR-V's nested constructs.
#pragma once

#include "ir/build.h"
#include "ir/cfg.h"

// What the header of a selection or loop must declare.
typedef struct Construct {
    LLVMBasicBlockRef merge;
    LLVMBasicBlockRef continue_target; // NULL in a selection
    LoopHint loop_hint;
} Construct;

typedef struct Structure {
    Map constructs; // by header block
    Cfg cfg;
} Structure;

// The blocks are left in the order that SPIR-V wants.
Structure structurize(Module *module, LLVMValueRef function);
