// The source types of data that the host shares with a shader, with the names that reflection needs.
#pragma once

#include "ir/options.h"

// clang-format off
// name, spelling, bytes in a buffer. A minimum-precision value takes 32 bits, in the IR too.
// Only the parameters of linked functions hold handles.
#define EACH_SCALAR(X) \
    X(VOID, "void", 0) \
    X(BOOL, "bool", 4) \
    X(I8, "int8_t", 1) \
    X(U8, "uint8_t", 1) \
    X(I16, "int16_t", 2) \
    X(U16, "uint16_t", 2) \
    X(I32, "int", 4) \
    X(U32, "uint", 4) \
    X(I64, "int64_t", 8) \
    X(U64, "uint64_t", 8) \
    X(F16, "half", 2) \
    X(F32, "float", 4) \
    X(F64, "double", 8) \
    X(MIN16_INT, "min16int", 4) \
    X(MIN16_UINT, "min16uint", 4) \
    X(MIN16_FLOAT, "min16float", 4) \
    X(HANDLE, "handle", 8)
// clang-format on

#define X(name, text, size) SCALAR_##name,
typedef enum Scalar { EACH_SCALAR(X) SCALAR_COUNT } Scalar;
#undef X

// clang-format off
#define EACH_DATA_KIND(X) \
    X(SCALAR, "scalar") \
    X(VECTOR, "vector") \
    X(MATRIX, "matrix") \
    X(ARRAY, "array") \
    X(STRUCT, "struct")
// clang-format on

#define X(name, text) DATA_##name,
typedef enum DataKind { EACH_DATA_KIND(X) } DataKind;
#undef X

typedef struct DataType DataType;

// What follows the opcode of a type, or the number of a decoration, that the source spells in SPIR-V.
// clang-format off
#define EACH_SPIRV_OPERAND_KIND(X) \
    X(LITERAL, "literal")             /* `value`, as wide as the scalar `type` */ \
    X(CONSTANT, "constant")           /* the id of that value */ \
    X(SPEC_CONSTANT, "spec_constant") /* the id of the one whose index is `value` */ \
    X(STRING, "string") \
    X(TYPE, "type") \
    X(RESOURCE_TYPE, "resource_type") /* that of the resource whose index is `value` */
// clang-format on

#define X(name, text) SPIRV_OPERAND_##name,
typedef enum SpirvOperandKind { EACH_SPIRV_OPERAND_KIND(X) } SpirvOperandKind;
#undef X

typedef struct SpirvOperand {
    SpirvOperandKind kind;
    const DataType *type;
    uint64_t value;
    const char *text;
} SpirvOperand;

typedef Vec(SpirvOperand) SpirvOperands;

typedef struct SpirvDecoration {
    uint32_t number;
    SpirvOperands operands;
} SpirvDecoration;

typedef Vec(SpirvDecoration) SpirvDecorations;

typedef struct BitField {
    const char *name;
    Scalar scalar;
    uint32_t width;
} BitField;

typedef struct DataMember {
    const char *name;
    const DataType *type;
    uint32_t offset;         // from packoffset or register(c#), or OpenCL's layout; otherwise UNSET
    uint32_t vulkan_offset;  // from [[vk::offset]]; otherwise UNSET
    uint32_t payload_access; // ray payload qualifiers, in DXIL's encoding
    SpirvDecorations decorations;
    Vec(BitField) bit_fields; // from the lowest bits on. The member has the name and the type of the first
    bool is_base_class;
    bool is_dispatch_grid; // SV_DispatchGrid, in a work graph's record
    // dxc's rules for a struct in Direct3D's constant buffers, which the type alone does not tell:
    bool starts_word;  // it is spelled min16, and has 16 bits
    bool starts_row;   // an array or a struct of objects comes before it, or it is a matrix of several lines
    bool stays_in_row; // it is a matrix of one line. Lines count in the default orientation, not its own.
    bool is_read;      // as input DXIL records it for the members of a constant buffer
} DataMember;

struct DataType {
    DataKind kind;
    Scalar scalar;          // of a scalar, vector or matrix
    uint32_t rows, columns; // a scalar is 1 by 1 and a vector 1 by N
    bool row_major;
    bool is_vector_of_one;   // a scalar that the source spells as float1
    bool is_unsigned_enum;   // an int that DXIL's reflection calls unsigned
    const DataType *element; // of an array
    uint32_t length;
    const char *name; // of a struct
    Vec(DataMember) members;
    bool is_block;       // the members of a cbuffer, whose rows never mix minimum precision with full
    bool fills_last_row; // in Direct3D's constant buffers, since it ends in an array or a struct of objects
    bool has_payload_access; // a [raypayload] whose members' payload_access counts, even where that is none
    bool tracks_sharing;     // a record with [NodeTrackRWInputSharing]
    uint32_t size;           // of a struct whose source fixes it (OpenCL C); otherwise 0
    // A type that the source spells in SPIR-V is a struct without members. Its size may be 0.
    uint32_t spirv_opcode, alignment;
    SpirvOperands spirv_operands;
};

const char *scalar_name(Scalar scalar);
uint32_t scalar_size(Scalar scalar);
bool scalar_is_float(Scalar scalar);
bool scalar_is_minimal(Scalar scalar); // of minimum precision
bool scalar_is_signed(Scalar scalar);  // integers only

// One component gives a scalar.
const DataType *data_vector(Arena *arena, Scalar scalar, uint32_t components);
const DataType *data_vector_of_one(Arena *arena, Scalar scalar);
const DataType *data_unsigned_enum(Arena *arena);
const DataType *data_matrix(Arena *arena, Scalar scalar, uint32_t rows, uint32_t columns, bool row_major);
const DataType *data_array(Arena *arena, const DataType *element, uint32_t length);
DataType *data_struct(Arena *arena, const char *name);
// The result lasts until the next member is added.
DataMember *data_add_member(Arena *arena, DataType *type, const char *name, const DataType *member);

// What one step of a path reaches: a member, an element, a matrix's row or a vector's component.
const DataType *data_step(Arena *arena, const DataType *type, uint32_t index);

// As HLSL spells it: float3, Light[4].
const char *data_type_name(Arena *arena, const DataType *type);
