// The types of a source's variables, as far as a GPU's debugger can show them: numbers, and arrays and
// structs of them.
#pragma once

#include "ir/debug/nodes_shim.h"
#include "ir/module.h"

typedef struct DebugType DebugType;

typedef struct DebugMember {
    const char *name; // bit-fields that share a word are one member, as in "low|high"
    const DebugType *type;
    uint64_t offset, packed_offset;
} DebugMember;

// Sizes and offsets are bytes: of the IR's memory, or packed, as in a raw buffer.
struct DebugType {
    DataKind kind;
    Scalar scalar; // as it is shown: narrow integers that the target lacks have 32 bits
    const char *name, *file;
    uint32_t line, count; // of components, rows, elements or members
    const DebugType *element;
    const DebugMember *members; // those that can be shown
    uint64_t size, packed_size, packed_alignment;
    uint64_t piece_count; // of its scalars and vectors
};

// NULL if nothing of it can be shown.
const DebugType *debug_type_of(Module *module, LLVMMetadataRef node);

// A scalar or a vector: what one debug_value gives.
static inline bool is_debug_piece(const DebugType *type) {
    return type->kind == DATA_SCALAR || type->kind == DATA_VECTOR;
}

static inline const DebugType *debug_part(const DebugType *type, uint32_t index) {
    return type->kind == DATA_STRUCT ? type->members[index].type : type->element;
}

static inline uint64_t packed_part_offset(const DebugType *type, uint32_t index) {
    return type->kind == DATA_STRUCT ? type->members[index].packed_offset
                                     : index * type->element->packed_size;
}

uint32_t debug_encoding(Scalar scalar); // DWARF's
LLVMTypeRef shown_piece_type(Module *module, const DebugType *piece);
LLVMTypeRef stored_piece_type(Module *module, const DebugType *piece);
