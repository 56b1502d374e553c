// Gives types, values and metadata their positions in the bitcode's tables, as LLVM 3.7 does: the module's
// constants are those of its initializers and metadata, and each function lists the rest that it uses.
#pragma once

#include "targets/dxil/module/module.h"

typedef struct DxNumbering {
    DxModule *module;
    bool with_bodies, has_wrapped_nodes;
    uint32_t epoch; // of the slots of all that the lists hold
    Vec(DxType *) types;
    DxValueVec globals, functions, constants;
    DxNodeVec nodes;
    uint32_t value_count;
} DxNumbering;

DxNumbering dx_number_module(DxModule *module, const DxNamedNodes *metadata, bool with_bodies);

// Numbers arguments, blocks, instructions and the function's own constants, which it returns.
DxValueVec dx_number_function(const DxNumbering *numbering, const DxSymbol *function);

// Then numbers the metadata that calls take. Returns the function's own nodes, which stand for its values.
DxNodeVec dx_number_wrapped_nodes(const DxNumbering *numbering, const DxSymbol *function);

static inline bool dx_has_body(const DxNumbering *numbering, const DxSymbol *function) {
    return numbering->with_bodies && function->blocks.count;
}

// Whether a constant is all zeros, which has a record of its own.
bool dx_is_null(const DxValue *constant);

// Whether a constant's elements are written in place, and not as constants of their own.
bool dx_is_plain_data(const DxValue *constant);
