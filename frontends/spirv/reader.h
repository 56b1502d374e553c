// What the parts of the SPIR-V reader share.
//
// The reader inlines each call as it goes, so a pointer is never a value of the IR: it is a Place, which a
// load or a store turns into the right operation. Arrays, matrices and structs are trees of scalars and
// vectors.
#pragma once

#include "formats/spirv/instructions.h"
#include "ir/build.h"
#include "ir/ops.h"

#include <setjmp.h>

enum { MOST_COMPONENTS = 4, ROW_BYTES = 16, AXES = 3 };

typedef struct Type {
    SpvOp kind;
    uint32_t id, depth;
    const uint32_t *words;
    Scalar scalar;              // of a scalar or a vector
    LLVMTypeRef llvm;           // of such a value
    LLVMTypeRef stored;         // in a variable; NULL if none can hold it
    const struct Type *element; // or what is pointed at, an image's component, or a sampled image's image
    const struct Type **members;
    uint32_t count; // of components, columns, elements or members
    uint64_t leaves;
} Type;

// A sampled image has two parts: the texture's handle and the sampler's.
typedef struct Value {
    const Type *type;
    LLVMValueRef llvm;
    const struct Value *parts;
    const struct Place *place;
} Value;

typedef enum PlaceKind {
    PLACE_MEMORY,     // `base` points at it. An output's copy also has a `node`
    PLACE_DESCRIPTOR, // of `resource`, at `index` in its array
    PLACE_BUFFER,     // in the buffer `base`, at `rows` * 16 + `index` + `offset`
    PLACE_PAYLOAD,    // in the payload `resource`, by `path`
    PLACE_STAGE,      // in the input or output `node` of the vertex `index`, by `path`
    PLACE_TEXEL,      // of the texture `base`, at the coordinate `index`
    PLACE_QUERY,      // the ray query `base`
} PlaceKind;

typedef struct Path {
    const struct Path *before;
    LLVMValueRef index;
} Path;

typedef struct Place {
    PlaceKind kind;
    const Type *type;
    LLVMValueRef base, index, rows;
    const Type *vector; // that `base` points at, where the place is its component `index`
    uint32_t resource, offset;
    uint32_t matrix_stride, component_stride;
    bool is_row_major, awaits_vertex;
    struct StageNode *node;
    const Path *path;
} Place;

typedef struct Id {
    const uint32_t *definition;
    const char *name; // or an OpString's text
    const Type *type; // that it declares
    Value value;
    struct Block *block;
    LLVMValueRef phi_slot;
    uint32_t variable;     // that a pointer leads into
    uint32_t writes;       // how many instructions may write a variable
    uint32_t stored_whole; // what one of them stores in all of it
    bool is_nonuniform, is_active;
} Id;

// A hull shader is read once for a control point, and then for each of them as a part of the patch function.
typedef struct Hull {
    LLVMValueRef invocation;
    bool is_patch_function, is_past_barrier, wrote_patch_early;
} Hull;

typedef struct Reader {
    Module *module;
    Arena *arena;
    LLVMBuilderRef builder;
    jmp_buf way_out;
    const uint32_t *words, *end;
    const uint32_t *at; // the instruction that is being read
    Location location;
    Id *ids;
    uint32_t bound;
    KeyMap decorations, member_names;
    KeyMap aliases, storage_buffers; // by binding
    Vec(const uint32_t *) entry_points, modes, variables;
    const uint32_t *entry_point;
    EntryPoint *entry;
    bool has_waves, is_all_coherent, is_all_nonuniform;
    LLVMFastMathFlags fast_math;
    uint64_t work;
    Map used_settings; // of --spec

    LLVMValueRef function;
    LLVMBasicBlockRef exit; // where the invocation ends
    struct Frame *frame;
    Vec(struct StageVariable *) stage_variables;
    Hull hull;
    Place task_payload;
    LLVMValueRef task_groups; // the variable that holds how many to dispatch

    LLVMDIBuilderRef debug;
    LLVMMetadataRef debug_scope;
} Reader;

// reader.c
__attribute__((noreturn)) void refuse_module(Reader *r, const char *format, ...) PRINTF_LIKE(2, 3);
__attribute__((noreturn)) void refuse_opcode(Reader *r);
void require(Reader *r, bool holds); // what the validator has checked, unless it is too old to
void spend(Reader *r, uint64_t work);
void need_model(Reader *r, uint32_t model, const char *what);
bool is_for_vulkan(const Reader *r);
SpvOp opcode(const Reader *r);
uint32_t word_count(const Reader *r);
uint32_t word_of(Reader *r, const uint32_t *instruction, uint32_t position);
uint32_t word(Reader *r, uint32_t position);
const char *text_of(Reader *r, const uint32_t *instruction, uint32_t position);
Id *id_of(Reader *r, uint32_t id);
const Type *type_of(Reader *r, uint32_t id);
const Type *own_type(Reader *r);
Value value_of(Reader *r, uint32_t id);
Value operand(Reader *r, uint32_t position);
LLVMValueRef number(Reader *r, uint32_t position); // a scalar, a vector or a handle
uint32_t constant_of(Reader *r, uint32_t id);
Place pointer(Reader *r, uint32_t position);
bool give_value(Reader *r, Value value); // both return true
bool give(Reader *r, LLVMValueRef value);
bool give_pair(Reader *r, LLVMValueRef first, LLVMValueRef second);
void add_decoration(Reader *r, uint32_t id, uint32_t member, uint32_t position);
// `member` is UNSET for the id itself.
bool is_decorated(Reader *r, uint32_t id, uint32_t member, SpvDecoration which);
uint32_t decoration(Reader *r, uint32_t id, uint32_t member, SpvDecoration which, uint32_t otherwise);
const char *member_name(Reader *r, const Type *type, uint32_t member);

// values.c
const Type *part_type(Reader *r, const Type *type, uint32_t index);
bool has_parts(const Type *type);
Value *allocate_parts(Reader *r, const Type *type);
Value zero_value(Reader *r, const Type *type);
Value select_value(Reader *r, LLVMValueRef condition, Value a, Value b);
Value index_value(Reader *r, Value whole, LLVMValueRef index);
LLVMValueRef resize(Reader *r, LLVMValueRef value, LLVMTypeRef component, bool is_signed);
LLVMValueRef spread(Reader *r, LLVMValueRef value, LLVMTypeRef shape); // splats a scalar
LLVMValueRef to_memory_form(Reader *r, LLVMValueRef value);
LLVMValueRef from_memory_form(Reader *r, LLVMValueRef value, const Type *type);
LLVMValueRef fold_components(Reader *r, LLVMOpcode operation, LLVMValueRef vector);
bool read_composite(Reader *r);

#define BINARY(operation, a, b) build_binary(r->module, LLVM##operation, a, b)
#define COMPARE(predicate, a, b) LLVMBuildICmp(r->builder, LLVMInt##predicate, a, b, "")
#define SELECT(condition, a, b) LLVMBuildSelect(r->builder, condition, a, b, "")
#define BITCAST(value, type) LLVMBuildBitCast(r->builder, value, type, "")
#define WORD(value) const_i32(r->module, value)

static inline LLVMValueRef int_like(LLVMValueRef other, uint64_t value) {
    return const_int(LLVMTypeOf(other), value);
}

static inline LLVMValueRef float_like(LLVMValueRef other, double value) {
    return const_float(LLVMTypeOf(other), value);
}

// survey.c, capabilities.c, declarations.c, modes.c, entry.c, lines.c
void survey_module(Reader *r);
void check_capabilities(Reader *r);
bool read_declaration(Reader *r);
void choose_entry(Reader *r);
void read_modes(Reader *r);
void emit_entry(Reader *r);
void describe_function(Reader *r);
void set_line(Reader *r, uint32_t file, uint32_t line, uint32_t column);
void close_lines(Reader *r);

// flow.c
Value emit_call(Reader *r, uint32_t function, const Value *arguments, uint32_t count);
LLVMBasicBlockRef new_block(Reader *r);
void enter_block(Reader *r, LLVMBasicBlockRef block);
bool is_in_loop(const Reader *r);
bool read_operation(Reader *r); // any instruction that is not about control flow

// places.c
Place private_place(Reader *r, const Type *type, const char *name);
void define_pointer(Reader *r, const uint32_t *variable, Place place);
void declare_memory(Reader *r, const uint32_t *variable);
Place step_place(Reader *r, Place place, LLVMValueRef index);
Value load_from(Reader *r, Place place);
void store_to(Reader *r, Place place, Value value);
const Path *longer_path(Reader *r, const Path *path, LLVMValueRef index);
void append_path(Reader *r, ValueVec *list, const Path *path);
bool read_memory_access(Reader *r);

// resources.c, buffers.c, payloads.c
void declare_resource(Reader *r, const uint32_t *variable);
Resource *resource_behind(Reader *r, LLVMValueRef handle);
Place open_buffer(Reader *r, Place place); // any other place stays as it is
Value open_descriptor(Reader *r, Place place);
const DataType *describe_constants(Reader *r, const Type *block, const char *name);
Place step_buffer(Reader *r, Place place, LLVMValueRef index);
LLVMValueRef buffer_offset(Reader *r, Place place);
LLVMValueRef load_buffer(Reader *r, Place place);
void store_buffer(Reader *r, Place place, LLVMValueRef value);
LLVMValueRef runtime_array_length(Reader *r, Place block, uint32_t member);
void declare_payload(Reader *r, const uint32_t *variable);
LLVMValueRef access_payload(Reader *r, Place place, LLVMValueRef stored); // NULL loads
void dispatch_meshes(Reader *r);

// Each of these returns whether the instruction is one of its own.
bool read_arithmetic(Reader *r);
bool read_matrix_operation(Reader *r);
bool read_extended(Reader *r);
bool read_packing(Reader *r, uint32_t instruction);
bool read_image_operation(Reader *r);
bool read_synchronization(Reader *r);
bool read_subgroup_operation(Reader *r);
bool read_query_operation(Reader *r);
bool read_stage_operation(Reader *r);

LLVMValueRef dot_product(Reader *r, LLVMValueRef a, LLVMValueRef b);
LLVMValueRef determinant(Reader *r, Value matrix);
Value inverse(Reader *r, Value matrix);
LLVMValueRef lanes_below(Reader *r, LLVMValueRef lane); // as a ballot
