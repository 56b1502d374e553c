// The variables of an entry point's inputs and outputs.
#pragma once

#include "targets/spirv/interface/builtins.h"

// A variable is an optional array of vertices, around an optional array, around a scalar, a vector
// or a matrix. For a clip or cull distance, several elements share one array of floats.
typedef struct StageVariable {
    Variable *variable; // NULL until it is first used
    bool is_builtin;
    Builtin builtin;
    uint32_t location;
    uint32_t vertices, array_length; // each 0 if there is no such array
    Scalar scalar;                   // BOOL only in a built-in
    uint32_t rows, columns;          // more than one row makes it a matrix, of logical rows
    bool is_transposed;              // the element's rows are the matrix's columns
    uint32_t first_distance;         // or UNSET
} StageVariable;

// Works out the shapes and locations, and declares what must exist even if it is never used.
void plan_stage_variables(Writer *writer);

StageVariable *stage_variable(Writer *writer, uint32_t index);
Id stage_scalar_type(Writer *writer, const StageVariable *stage);
