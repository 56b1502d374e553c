// Moves the variables that a program writes at program scope into one buffer, which the host keeps.
#pragma once

#include "ir/module.h"

typedef struct ProgramVariable {
    const char *name;
    uint32_t offset;
    bool starts_with_pointer;
} ProgramVariable;

typedef Vec(ProgramVariable) ProgramVariables;

// Before inlining, so that the layout is the same for every kernel. Fills Interface.program_variables.
ProgramVariables lay_out_program_variables(Module *module);

// After inlining. A kernel that uses any of them gains an argument for the buffer.
void pass_program_variables(Module *module, const ProgramVariables *variables);
