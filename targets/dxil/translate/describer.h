// Makes LLVM 3.7's debug metadata of the shared IR's.
#pragma once

#include "ir/debug/variables.h"
#include "targets/dxil/program.h"

// The codes of the bitcode's records.
enum {
    RECORD_RANGE = 13,
    RECORD_BASIC_TYPE = 15,
    RECORD_FILE,
    RECORD_DERIVED_TYPE,
    RECORD_COMPOSITE_TYPE,
    RECORD_FUNCTION_TYPE,
    RECORD_UNIT,
    RECORD_FUNCTION,
    RECORD_BLOCK,
    RECORD_FILE_SCOPE,
    RECORD_TYPE_PARAMETER = 25,
    RECORD_VALUE_PARAMETER,
    RECORD_GLOBAL,
    RECORD_LOCAL,
    RECORD_EXPRESSION,
};

#define NODE(item) {.node = (item)}
#define TEXT_NODE(dx, text) {.node = *(text) ? dx_text_node(dx, text) : NULL}
#define debug_node(dx, code, ...) dx_record_node(dx, code, DX_LIST(DxField, __VA_ARGS__))

typedef struct Describer {
    Program *program;
    DxModule *dx;
    KeyMap files, expressions;
    Map nodes; // by the shared IR's metadata, or by DebugType
    DxNodeVec functions;
} Describer;

// debug_types.c
DxNode *file_node(Describer *describer, const char *path);
DxNode *type_node(Describer *describer, const DebugType *type); // NULL for NULL
