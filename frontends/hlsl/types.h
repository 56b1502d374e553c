// HLSL's types. Each is made once, so two are the same when their `plain` pointers are equal.
#pragma once

#include "frontends/hlsl/lex/token.h"
#include "ir/interface.h"

// What a scalar, vector or matrix is made of.
typedef enum Base {
    BASE_BOOL,
    BASE_LITERAL_INT, // before HLSL 202x, a literal without a suffix takes the type of what it meets
    BASE_MIN16_INT,
    BASE_MIN16_UINT,
    BASE_INT16,
    BASE_UINT16,
    BASE_INT,
    BASE_UINT,
    BASE_INT64,
    BASE_UINT64,
    BASE_PACKED_INT8,
    BASE_PACKED_UINT8,
    BASE_LITERAL_FLOAT,
    BASE_MIN16_FLOAT,
    BASE_FLOAT16,
    BASE_WIDE_HALF, // `half` without -enable-16bit-types: a float under another name
    BASE_FLOAT,
    BASE_DOUBLE,
    BASE_COUNT
} Base;

typedef struct BaseInfo {
    const char *name;
    Scalar scalar;
    uint8_t rank_bits; // decides the common type; 0 for bool and literals
    bool is_float, is_unsigned, is_literal, is_minimum;
} BaseInfo;

extern const BaseInfo base_info[BASE_COUNT];

typedef enum ObjectKind {
    OBJECT_TEXTURE,
    OBJECT_TYPED_BUFFER,
    OBJECT_RAW_BUFFER,
    OBJECT_STRUCTURED_BUFFER,
    OBJECT_APPEND_BUFFER,
    OBJECT_CONSUME_BUFFER,
    OBJECT_CONSTANT_BUFFER,
    OBJECT_TEXTURE_BUFFER,
    OBJECT_SAMPLER,
    OBJECT_ACCELERATION_STRUCTURE,
    OBJECT_FEEDBACK_TEXTURE,
    OBJECT_SUBPASS_INPUT,
    // The rest are not resources.
    OBJECT_RAY_QUERY,
    OBJECT_HIT, // this and the next three are tickets in the shared IR
    OBJECT_NODE_INPUT,
    OBJECT_NODE_OUTPUT,
    OBJECT_OUTPUT_RECORDS,
    OBJECT_INPUT_PATCH,
    OBJECT_OUTPUT_PATCH,
    OBJECT_STREAM,
    OBJECT_HEAP,
    OBJECT_HEAP_ELEMENT,
    OBJECT_TEXTURE_SLICES, // what .mips and .sample give
    OBJECT_EFFECT,         // a leftover of effect files
} ObjectKind;

enum {
    OBJECT_WRITABLE = 1 << 0,
    OBJECT_ORDERED = 1 << 1,
    OBJECT_ARRAYED = 1 << 2,
    OBJECT_MULTISAMPLED = 1 << 3,
    OBJECT_COMPARES = 1 << 4,
    OBJECT_HOLDS_SAMPLER = 1 << 5,
    // Of work graphs: whether the records have no content, and who has them.
    OBJECT_EMPTY = 1 << 16,
    OBJECT_OF_DISPATCH = 1 << 17,
    OBJECT_OF_GROUP = 1 << 18,
    OBJECT_OF_THREAD = 1 << 19,
};

// A RayQuery's number is its ray flags, and above them its own.
enum { RAY_FLAG_FORCE_TWO_STATES = 0x400, RAY_QUERY_ALLOWS_MICROMAPS = 1 << 16 };

// A row of the table of built-in object types.
typedef struct ObjectInfo {
    const char *name;
    ObjectKind kind;
    TextureShape shape;
    uint32_t flags;
    Primitive primitive; // of a stream
} ObjectInfo;

typedef enum TypeKind {
    TYPE_ERROR,     // of what has been diagnosed already; every operation accepts it in silence
    TYPE_DEPENDENT, // in the pattern of a template; accepted likewise
    TYPE_VOID,
    TYPE_SCALAR,
    TYPE_VECTOR,
    TYPE_MATRIX,
    TYPE_ENUM,
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_SPIRV, // vk::SpirvType, vk::SpirvOpaqueType or vk::ext_type, with its `template` and `arguments`
    TYPE_OBJECT,
    TYPE_STRING,
    TYPE_TEMPLATE, // `template` itself, as the argument of another
} TypeKind;

typedef struct Type Type;
typedef struct Record Record;
typedef struct Template Template;

// A type, or a number. A number that depends on a template parameter has that parameter as its type.
typedef struct TemplateArgument {
    const Type *type;
    int64_t value;
    uint64_t qualifiers; // a type's QUALIFIER_CONST. It leaves no padding, since the bytes serve as a key.
} TemplateArgument;

typedef Vec(TemplateArgument) TemplateArguments;

struct Type {
    TypeKind kind;
    Base base;              // of a numeric type, or under an enum
    uint32_t rows, columns; // a scalar is 1 by 1, and a vector 1 by N
    Qualifiers modifiers;   // QUALIFIERS_OF_TYPES
    // An array's length, or 0 if it has none. An object's numeric argument. A template parameter's index.
    uint32_t length;
    const Type *element; // of an array, or an object's type argument
    const Type *plain;   // without modifiers, at any depth
    const ObjectInfo *object;
    Record *record; // of a struct or an enum
    // Of a dependent type that is more than a parameter. An array has no template.
    const Template *template;
    TemplateArguments arguments;
};

enum { MAX_COMPONENTS = 4, MAX_MATRIX_COMPONENTS = 16, MAX_LONG_COMPONENTS = 1024 };

// Zero-initialize all but the arena.
typedef struct Types {
    Arena *arena;
    const Type *numeric[BASE_COUNT][MAX_COMPONENTS + 1][MAX_COMPONENTS + 1];
    KeyMap others;
} Types;

extern const Type error_type, hlsl_void, string_type;

const Type *hlsl_scalar(Types *types, Base base);
const Type *hlsl_vector(Types *types, Base base, uint32_t components);
const Type *hlsl_scalar_or_vector(Types *types, Base base, uint32_t components);
const Type *hlsl_matrix(Types *types, Base base, uint32_t rows, uint32_t columns);
const Type *hlsl_array(Types *types, const Type *element, uint32_t length);
const Type *object_type(Types *types, const ObjectInfo *object, const Type *element, uint32_t number);
const Type *parameter_type(Types *types, uint32_t index);
const Type *template_as_argument(Types *types, const Template *template);
const Type *dependent_type(Types *types, const Template *template, TemplateArguments arguments);
const Type *new_spirv_type(Types *types, const Template *template, TemplateArguments arguments);
const Type *record_type(Types *types, TypeKind kind, Record *record, Base base);

const Type *with_base(Types *types, const Type *shape, Base base);
const Type *with_modifiers(Types *types, const Type *type, Qualifiers modifiers); // reaches into arrays

// What indexing gives: an array's element, a matrix's row, a vector's component.
const Type *indexed_type(Types *types, const Type *type);
const Type *innermost_element(const Type *type); // itself unless it is an array
uint64_t total_elements(const Type *type);       // of all dimensions; 1 unless it is an array

// A leaf is a scalar or an object. Initializer lists and casts see a value as the list of its leaves.
uint64_t leaf_count(const Type *type);
const Type *leaf_holder(const Type *type, uint64_t index); // the numeric or object type that has that leaf
bool contains_objects(const Type *type);
bool contains_long_vectors(const Type *type);
bool contains_numbers(const Type *type); // or SPIR-V's types, which are data too
bool contains_spirv_types(const Type *type);
bool is_buffer_pointer(const Type *type); // a struct, whose one member is the address
bool derives_from(const Type *derived, const Type *base);

// As in a raw or structured buffer.
uint64_t packed_size(const Type *type);
uint64_t packed_alignment(const Type *type);

Base common_base(Base left, Base right);
Base settled_base(Base base); // int or float for a literal's
const char *type_spelling(Arena *arena, const Type *type);

static inline bool is_unknown(const Type *type) {
    return type->kind <= TYPE_DEPENDENT;
}
static inline bool is_numeric(const Type *type) {
    return type->kind >= TYPE_SCALAR && type->kind <= TYPE_ENUM;
}
static inline bool is_long_vector(const Type *type) { // of shader model 6.9
    return type->kind == TYPE_VECTOR && type->columns > MAX_COMPONENTS;
}
static inline bool is_aggregate(const Type *type) {
    return type->kind == TYPE_ARRAY || type->kind == TYPE_STRUCT;
}
static inline bool is_object(const Type *type, ObjectKind kind) {
    return type->kind == TYPE_OBJECT && type->object->kind == kind;
}
static inline bool is_resource(const Type *type) {
    return type->kind == TYPE_OBJECT && type->object->kind < OBJECT_RAY_QUERY;
}
static inline bool is_ticket(const Type *type) {
    return type->kind == TYPE_OBJECT && type->object->kind >= OBJECT_HIT &&
           type->object->kind <= OBJECT_OUTPUT_RECORDS;
}
static inline bool is_node_records(const Type *type) {
    return is_object(type, OBJECT_NODE_INPUT) || is_object(type, OBJECT_OUTPUT_RECORDS);
}
static inline bool is_constant_buffer(const Type *type) {
    return is_object(type, OBJECT_CONSTANT_BUFFER) || is_object(type, OBJECT_TEXTURE_BUFFER);
}
static inline bool is_patch(const Type *type) {
    return is_object(type, OBJECT_INPUT_PATCH) || is_object(type, OBJECT_OUTPUT_PATCH);
}
static inline bool has_float_base(const Type *type) {
    return base_info[type->base].is_float;
}
static inline bool has_signed_base(const Type *type) {
    return type->base != BASE_BOOL && !has_float_base(type) && !base_info[type->base].is_unsigned;
}
static inline bool is_literal(const Type *type) {
    return is_numeric(type) && base_info[type->base].is_literal;
}
static inline uint32_t components_of(const Type *type) {
    return type->rows * type->columns;
}
static inline uint32_t base_bits(Base base) {
    return base_info[base].is_literal ? 64 : scalar_size(base_info[base].scalar) * 8;
}

// Such types are the same, but may have overloads of their own.
static inline bool is_spelled_otherwise(const Type *left, const Type *right) {
    return (left->modifiers ^ right->modifiers) & (QUALIFIER_SPELLED_MIN16 | QUALIFIER_SPELLED_BELOW_MIN16);
}

// The component of `from` that a numeric conversion puts at `index` of `to`.
static inline uint32_t converted_component(const Type *from, const Type *to, uint32_t index) {
    if (components_of(from) == 1)
        return 0;
    bool keeps_corner = from->kind == TYPE_MATRIX && to->kind == TYPE_MATRIX;
    return keeps_corner ? index / to->columns * from->columns + index % to->columns : index;
}
