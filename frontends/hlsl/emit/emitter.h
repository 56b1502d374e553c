// Turns the checked tree into the shared IR. Each call is inlined as it is met, so that a parameter
// can be the caller's own place, and constant arguments prune what is emitted.
#pragma once

#include "frontends/hlsl/emit/place.h"
#include "ir/build.h"

// A block that is made when something first jumps to it.
typedef struct Label {
    LLVMBasicBlockRef block;
} Label;

typedef struct Loop {
    Label exit, latch;
    ValueVec jumps;         // its breaks and returns
    uint32_t earlier_waves; // the count of wave operations at its start
} Loop;

// One call that is being emitted.
typedef struct Frame {
    const Function *function; // NULL around an entry point or a static's initializer
    struct Frame *caller;
    Place *variables;
    Place object, result;
    Label exit, *break_label;
    Loop *loop;
    const Statement *final_return; // the only one, if it ends the body
    LLVMMetadataRef debug_scope, debug_call;
    const struct Mirror *mirrors;
} Frame;

// The code that gives a static variable its first value.
typedef struct Initialization {
    uint32_t order;
    LLVMBasicBlockRef first, last;
} Initialization;

// The LLVM function that is being emitted.
typedef struct Body {
    LLVMValueRef function;
    LLVMBasicBlockRef start;
    Frame root;
    Map globals;
    Vec(Initialization) initializations;
    uint32_t open_initializations, next_in_order;
    KeyMap payloads; // those that it sends, counted from one
} Body;

// Where the host puts a global.
typedef struct Uniform {
    uint32_t buffer, member; // of its numbers; the buffer is UNSET if it has none there
    uint32_t first_resource; // of its objects, or its index as a specialization constant
} Uniform;

struct Emitter {
    Module *module;
    Arena *arena;
    Unit *unit;
    Types *types;
    LLVMBuilderRef builder;
    bool shares_statics;     // between the functions of a library, since it exports some
    bool keeps_variables;    // each has memory of its own, and blocks have names
    bool declares_variables; // and debug information says where

    Map stored_types, data_types, tables, shared_variables, lasting_variables, imports, reported;
    Map table_names; // by content, for the checker
    KeyMap heap_resources;
    Uniform *uniforms; // by Variable.index
    struct DebugInfo *debug;
    struct InlineSpirv *spirv; // NULL unless the target is Vulkan

    uint32_t entry;          // its index in the interface
    Place control_points[2]; // a hull shader's input and output, which its patch function may take too
    Body *body;
    Frame *frame;
    const Token *at;
    bool is_reachable, has_stopped;
    uint32_t wave_operations, open_loops;
    uint64_t work;
    uintptr_t stack_start;
};

// Errors, limits and blocks (emitter.c)

void open_emitter(Emitter *e, Module *module, Unit *unit);
void emit_error(Emitter *e, const Token *at, const char *format, ...) PRINTF_LIKE(3, 4);
bool spend_work(Emitter *e, uint32_t amount); // false once a limit is passed
bool may_be_linked(const Emitter *e);         // it makes a library whose calls may stay open
void move_to_token(Emitter *e, const Token *at);
Location locate_token(const Emitter *e, const Token *at);
EntryPoint *current_entry(const Emitter *e);
LLVMBasicBlockRef append_block(Emitter *e, const char *name);
void continue_in(Emitter *e, LLVMBasicBlockRef block);
LLVMBasicBlockRef label_block(Emitter *e, Label *label, const char *name);
void jump_to_label(Emitter *e, Label *label, const char *name);
void place_label(Emitter *e, Label *label);
void begin_body(Emitter *e, LLVMValueRef function, const Function *source);
void end_body(Emitter *e, LLVMValueRef result);

// Types (types.c)

bool is_single_value(const Type *type); // a number, a handle, or a value of one of SPIR-V's types
LLVMTypeRef base_llvm_type(Emitter *e, Base base);
LLVMTypeRef value_llvm_type(Emitter *e, const Type *type);
LLVMTypeRef stored_llvm_type(Emitter *e, const Type *type);
const DataType *host_data_type(Emitter *e, const Type *type);
bool is_host_data(const Type *type); // it has a part in a buffer
bool is_row_major(const Emitter *e, const Type *type);
bool is_dispatch_grid(const Variable *field);
const char *qualified_name(Emitter *e, const Scope *scope, const char *name);

// Numbers (numbers.c, arithmetic.c)

// In code a matrix is an array of its rows, and a long vector one of its components: each is a row.
static inline bool has_rows(const Type *type) {
    return type->kind == TYPE_MATRIX || is_long_vector(type);
}
static inline uint32_t row_count(const Type *type) {
    return is_long_vector(type) ? type->columns : type->rows;
}
static inline uint32_t row_length(const Type *type) {
    return is_long_vector(type) ? 1 : type->columns;
}

LLVMValueRef constant_number(Emitter *e, Base base, Constant value);
LLVMValueRef number_row(Emitter *e, LLVMValueRef value, uint32_t row); // one without rows is its own
LLVMValueRef number_from_rows(Emitter *e, const Type *type, const LLVMValueRef *rows);
LLVMValueRef number_component(Emitter *e, const Type *type, LLVMValueRef value, uint32_t index);
LLVMValueRef number_from_components(Emitter *e, const Type *type, const LLVMValueRef *components);
LLVMValueRef transpose_number(Emitter *e, const Type *type, LLVMValueRef matrix);
LLVMValueRef convert_components(Emitter *e, LLVMValueRef value, Base from, Base to);
LLVMValueRef convert_number(Emitter *e, LLVMValueRef value, const Type *from, const Type *to);
LLVMValueRef to_stored_form(Emitter *e, const Type *type, LLVMValueRef value);
LLVMValueRef from_stored_form(Emitter *e, const Type *type, LLVMValueRef value);
LLVMValueRef combine_components(Emitter *e, TokenKind operation, Base base, LLVMValueRef left,
                                LLVMValueRef right);
LLVMValueRef combine_numbers(Emitter *e, TokenKind operation, const Type *type, LLVMValueRef left,
                             LLVMValueRef right);
LLVMValueRef negate_number(Emitter *e, TokenKind operation, const Type *type, LLVMValueRef value);
LLVMValueRef select_number(Emitter *e, const Type *type, LLVMValueRef condition, LLVMValueRef left,
                           LLVMValueRef right);

// Expressions, statements and calls (expressions.c, statements.c, calls.c, lowering/lowering.c)

Place emit_place(Emitter *e, const Expr *expr);
LLVMValueRef emit_number(Emitter *e, const Expr *expr); // or a handle
void emit_effects(Emitter *e, const Expr *expr);
Place failed_place(Emitter *e, const Type *type); // stands in after an error
void emit_statement(Emitter *e, const Statement *statement);
Place converted_place(Emitter *e, Place place, const Type *type); // a number as another type
Place emit_inlined_call(Emitter *e, const Expr *call);
Frame new_frame(Emitter *e, const Function *function);
Place emit_function(Emitter *e, Frame *frame); // whose parameters are bound
Place emit_intrinsic_call(Emitter *e, const Expr *expr);

// Variables (variables.c, globals.c)

Place variable_place(Emitter *e, const Variable *variable);
Place global_place(Emitter *e, const Variable *variable);
// The place of a variable that starts as `source`. With `may_alias`, the source cannot change meanwhile.
Place initialize_variable(Emitter *e, const Variable *variable, Place source, bool may_alias);

Place allocate_variable(Emitter *e, const Variable *variable, const Type *type);
LLVMValueRef new_ray_object(Emitter *e, const Type *type); // a RayQuery or a dx::HitObject
void create_ray_objects(Emitter *e, Place place);
void emit_declaration(Emitter *e, const Variable *variable);
void emit_static_declaration(Emitter *e, const Variable *variable);
void start_statics(Emitter *e); // those whose initializers have effects

// Source locations and debug information (debug_*.c). Each does nothing unless it is wanted.

void open_debug_info(Emitter *e);
void close_debug_info(Emitter *e);
void describe_body(Emitter *e, const Function *source);
void describe_call(Emitter *e, Frame *frame);
void describe_variable(Emitter *e, const Variable *variable, const Place *place);
void describe_object(Emitter *e, const Place *object);                   // as `this`
void describe_store(Emitter *e, const Place *place, LLVMValueRef value); // to a payload
void describe_global(Emitter *e, const Variable *variable, const Place *place);
void describe_shared(Emitter *e, const Variable *variable, LLVMValueRef global);
void describe_block(Emitter *e, const Statement *block);          // its caller restores the frame's scope
void describe_loop_scope(Emitter *e, const Statement *statement); // one that has bounds_scope
void describe_position(Emitter *e);
