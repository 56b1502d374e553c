// NonSemantic.Shader.DebugInfo.100: the source's functions, scopes, types and variables.
#pragma once

#include "ir/debug/variables.h"
#include "targets/spirv/writer.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#define DEBUG(name) NonSemanticShaderDebugInfo100##name

typedef struct DebugWriter {
    Id set, unit, no_expression;
    KeyMap sources;
    Map nodes;  // by the shared IR's metadata, or by DebugType
    Map copies; // the OpVariable of each DebugVariable, in the function being written

    // Of the block being written:
    Id scope, inlined_at;
    DebugNode line;
} DebugWriter;

bool describes_source(const Module *module);

// interface/debug_nodes.c
void open_debug_writer(Writer *writer);
Id write_debug(Writer *writer, Section section, uint32_t instruction, Words operands);
Id debug_source(Writer *writer, const char *path);
Id debug_scope(Writer *writer, LLVMMetadataRef scope);
Id debug_call(Writer *writer, LLVMMetadataRef inlined_at);
Id debug_local(Writer *writer, LLVMMetadataRef variable);
void debug_global(Writer *writer, const DebugVariable *variable, Id id);
void describe_entry_point(Writer *writer);
Id shown_type_id(Writer *writer, const DebugType *type);

// code/debug.c
void declare_debug_copies(Writer *writer, LLVMValueRef function);
void define_debug_function(Writer *writer, LLVMValueRef function, Id id);
void write_debug_position(Writer *writer, LLVMValueRef instruction); // and the records before it
void write_debug_op(Writer *writer, Op op, LLVMValueRef call);
void describe_shared_memory(Writer *writer, LLVMValueRef global, Id id);
