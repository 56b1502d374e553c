// A stage's inputs and outputs, as trees whose leaves are scalars and vectors.
//
// An input is read where it is used, and a mesh's output is written there. Any other output has a copy in a
// variable, since SPIR-V may read and index it; that is written out at the end, or with each vertex.
#pragma once

#include "frontends/spirv/reader.h"

typedef struct StageNode {
    const Type *type;
    struct StageNode *parts;
    const struct StageVariable *variable;
    SpvBuiltIn builtin;        // or SpvBuiltInMax
    uint32_t ordinal, length;  // of a leaf in a built-in array
    SignatureElement declared; // what its decorations say
    uint32_t element;          // of a leaf that has a location
    bool is_written;
} StageNode;

typedef struct StageVariable {
    const uint32_t *words;
    StageNode root; // without the array of vertices
    bool is_input, is_per_vertex;
    Place copy;
} StageVariable;

// Where a leaf lies in the signatures. Without an element it is nowhere.
typedef struct Slot {
    uint32_t element, row, column;
} Slot;

// signatures.c
void declare_stage_variable(Reader *r, const uint32_t *words);

// builtins.c
void declare_tess_factors(Reader *r);
void close_mesh_rows(Reader *r);
Slot builtin_slot(Reader *r, const StageNode *leaf);
LLVMValueRef read_builtin(Reader *r, const StageNode *leaf, LLVMValueRef vertex); // as stored
LLVMValueRef pixel_position(Reader *r);
LLVMValueRef flip_position(Reader *r, LLVMValueRef position);

// stage_access.c
LLVMValueRef read_slot(Reader *r, Op op, Slot slot, uint32_t columns, LLVMValueRef where);
void begin_stage_variables(Reader *r);
void write_outputs(Reader *r, uint32_t stream);
void write_emitted_vertices(Reader *r);
Place step_stage(Reader *r, Place place, LLVMValueRef index);
LLVMValueRef step_output_copy(Reader *r, Place *place, LLVMValueRef index); // gives the index in the copy
void note_output_written(Reader *r, StageNode *node);
void note_side_effect(Reader *r);
Value load_stage(Reader *r, Place place);
Value evaluate_input(Reader *r, Place place, Op op, LLVMValueRef where);
void store_mesh_output(Reader *r, Place place, LLVMValueRef value);
