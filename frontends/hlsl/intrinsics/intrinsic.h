// The tables of intrinsic functions and of the methods of built-in objects.
//
// A signature reads "RESULT: PARAMETER ... | OPTIONAL ...". Each word is one of:
//
//     float3, RayDesc   that type
//     T                 the common type of the arguments so marked, within the row's `elements`
//     S, T3             a scalar, or three components, of T's element
//     signed, unsigned  such an integer, as wide as T's element
//     boolN, floatN     that element in T's shape
//     M                 any shape of T's element
//     E, E4             the object's element, or four of its component
//     F                 the template argument; without one, the argument's own type or uint
//     any               the argument as it is
//     product, transposed   the results of mul and transpose
//     hit, query        a dx::HitObject, or any RayQuery
//     output, thread_records, group_records   these, with the records of the object
//     coordinate, ...   a part of a texture access, sized by the object; see intrinsic_calls.c
//
// & before a word marks an output, and * a place that the intrinsic works on directly.
#pragma once

#include "frontends/hlsl/ast.h"
#include "ir/ops.h"

enum { MAX_INTRINSIC_PARAMETERS = 18 };

// What T's element may be. An argument of another kind is converted, except for BITS.
typedef enum Elements {
    ELEMENTS_ANY,
    ELEMENTS_NUMBERS, // not bool
    ELEMENTS_FLOATS,  // not double
    ELEMENTS_REALS,
    ELEMENTS_DOUBLES,
    ELEMENTS_INTEGERS,
    ELEMENTS_UNSIGNED,
    ELEMENTS_INT32,
    ELEMENTS_INT64,
    ELEMENTS_BITS16,
    ELEMENTS_BITS32,
} Elements;

typedef enum Shapes {
    SHAPES_BY_ROW, // any; a matrix is lowered one row at a time
    SHAPES_WHOLE,
    SHAPES_VECTORS,
    SHAPES_SQUARE,
} Shapes;

#define LOWERING(NAME, name) LOWER_##NAME,
typedef enum Lowering {
#include "frontends/hlsl/intrinsics/lowerings.def"
} Lowering;
#undef LOWERING

// What a row's `constant` tells its lowering.
enum { AT_LEVEL_ZERO = 1 };
enum { OF_COMMITTED_HIT = 1 << 8 }; // beside a RayValue
typedef enum Combination { COMBINE_AVERAGE, COMBINE_MAX, COMBINE_MIN } Combination;

struct Intrinsic {
    const char *name;
    const char *signature;
    Lowering lowering;
    Elements elements;
    Shapes shapes;
    // For the lowering:
    Op op;
    uint32_t constant;
    const char *llvm_name;
    // A method belongs to each ObjectKind whose bit is set, if it has the first flags and not the second.
    uint32_t objects, needed_flags, excluded_flags;

    double (*fold)(double left, double right); // for constant arguments, or NULL
};

// Each table ends with an empty row. Overloads are neighbours, and the first that fits is taken.
extern const Intrinsic math_intrinsics[], bit_intrinsics[], wave_intrinsics[], atomic_intrinsics[],
    stage_intrinsics[], tessellation_intrinsics[], ray_intrinsics[], vulkan_intrinsics[], node_intrinsics[],
    reorder_intrinsics[];
extern const Intrinsic texture_methods[], buffer_methods[], atomic_methods[], stream_methods[],
    ray_query_methods[], node_methods[], hit_methods[], static_hit_methods[];
// The tables of the global namespace, and those of methods. Each list ends with NULL.
extern const Intrinsic *const global_intrinsics[], *const intrinsic_methods[];

#define OBJECT_BIT(kind) (1u << OBJECT_##kind)

typedef enum Passing { PASS_VALUE, PASS_OUTPUT, PASS_PLACE } Passing;

typedef struct IntrinsicParameter {
    const char *word; // in the signature; it ends at a space
    const Type *type; // NULL if the object has no such part
    Passing passing;
} IntrinsicParameter;

// A row, with its signature resolved for one call.
typedef struct IntrinsicUse {
    const Intrinsic *row;
    const Type *result;
    uint32_t count;
    IntrinsicParameter parameters[];
} IntrinsicUse;

// Whether the result follows from the arguments alone.
static inline bool is_arithmetic_row(const Intrinsic *row) {
    return row->op == OP_NONE || op_is(row->op, FAMILIES_OF_MATH);
}
