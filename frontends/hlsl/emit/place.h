// Places: where a value is, and how to read and write it. Every expression can be seen as one.
#pragma once

#include "frontends/hlsl/ast.h"
#include "ir/ops.h"

typedef struct Emitter Emitter;

typedef enum PlaceKind {
    PLACE_NONE,
    PLACE_VALUE,     // `base` is the value. An aggregate is a constant, in its stored form
    PLACE_SPLAT,     // every leaf is the scalar `base`
    PLACE_MEMORY,    // `base` points at it
    PLACE_BUFFER,    // at `path` in the buffer `base`
    PLACE_BYTES,     // at the offset `index` in the raw buffer `base` or, without one, at that address
    PLACE_TEXEL,     // at the coordinate `index` and the level `layer` of the texture `base`
    PLACE_RESOURCES, // an array of them, or the part of one that the flat `index` gives
    PLACE_STAGE,     // an input or output: `node`, from the row `index`, of the vertex `layer`
} PlaceKind;

typedef struct PathStep {
    LLVMValueRef index;
    const struct PathStep *before;
} PathStep;

// How a parameter of an entry point is spread over the signature.
typedef struct StageNode {
    const struct StageNode *parts; // of a struct, or of an array of structs; NULL for one element
    uint32_t element, first_row;
    Op op;              // gives a thread's id or takes a mesh's indices, in place of an element
    bool is_transposed; // a matrix has a row in the signature for each of its columns
    uint32_t stream;
} StageNode;

typedef struct Place {
    PlaceKind kind : 8;
    Op reader : 8; // of a stage's place; OP_NONE if it can only be written
    bool is_precise : 1;
    bool is_temporary : 1;  // no variable has this memory, so one may take it over
    bool is_read_only : 1;  // nothing changes it while the shader runs
    bool is_uniform : 1;    // in a constant buffer, where whole vectors cost no more than components
    bool is_payload : 1;    // what one stage hands to another
    bool holds_bits : 1;    // bool is i1 here, as in a value
    bool awaits_vertex : 1; // the next index picks a vertex
    const Type *type;
    LLVMValueRef base, index, layer;
    union {
        const PathStep *path;
        const StageNode *node;
        uint32_t resource;
        uint32_t alignment; // of an address
        Base splat_base;
        LLVMValueRef variable; // the alloca or global that `base` points into
    };
    const struct Frame *owner; // the call whose variable this is

    // If `whole` is set, the place is a part of a number of that type: the bits of `bit_field`, the
    // component `picked`, or else `components`.
    const Type *whole;
    const Variable *bit_field;
    LLVMValueRef picked;
    uint8_t components[MAX_COMPONENTS];
} Place;

// From a place to its parts (places.c)

Place value_place(const Type *type, LLVMValueRef value);
Place splat_place(const Type *type, LLVMValueRef scalar, Base base);
Place new_place(Emitter *e, const Type *type, const char *name); // fresh private memory
Place buffer_place(const Type *type, LLVMValueRef handle, bool is_read_only);
Place extend_path(Emitter *e, Place place, LLVMValueRef index, const Type *type);
Place slot_place(Emitter *e, Place place, uint32_t slot); // a bit-field's slot is its whole word
Place field_place(Emitter *e, Place place, const Variable *field);
Place indexed_place(Emitter *e, Place place, LLVMValueRef index);
Place swizzled_place(Emitter *e, Place place, const Type *type, const uint8_t *components);
// As many of a long vector's components, from `first` on, as one access moves.
Place long_vector_piece(Emitter *e, Place place, uint32_t first);
// The address of one component of a selection in memory or in a buffer, or the scalar itself.
Place component_address(Emitter *e, Place place, uint32_t which);
Place whole_place(Place place);
// Where a place in memory is read and written. Hits lie apart from their variable's numbers, since they have
// no bits.
LLVMValueRef memory_address(Emitter *e, const Place *place);
bool is_shared_memory(const Place *place);
bool is_private_variable(const Place *place);

// Numbers and handles (loads.c, stores.c)

LLVMValueRef load_place(Emitter *e, Place place);
void store_place(Emitter *e, Place place, LLVMValueRef value);
// Builds a buffer operation whose operands are `first` and then the place's path.
LLVMValueRef build_path_op(Emitter *e, Op op, LLVMTypeRef result, const Place *place,
                           const LLVMValueRef *first, unsigned count);
bool is_stored_by_column(const Emitter *e, const Place *place); // of a matrix in bytes or in a signature
// Where the row or column `line` of a number starts: its byte offset, or its row in a signature.
LLVMValueRef line_start(Emitter *e, const Place *place, uint32_t line, uint32_t stride);

// Values of any type (copies.c)

typedef struct Leaf {
    LLVMValueRef value;
    Base base;
} Leaf;
typedef Vec(Leaf) LeafVec;

void copy_place(Emitter *e, Place to, Place from);
Place snapshot(Emitter *e, Place place); // the present content, safe from later changes
void gather_leaves(Emitter *e, Place place, LeafVec *leaves);
Place compose_leaves(Emitter *e, const Type *type, const LeafVec *leaves);
