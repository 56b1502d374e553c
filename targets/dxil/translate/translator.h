// Translates one function of the shared IR. Every vector and aggregate becomes a list of scalars.
#pragma once

#include "ir/build.h"
#include "targets/dxil/program.h"

#include <assert.h>

typedef struct Parts {
    uint32_t count;
    DxValue *at[];
} Parts;

typedef struct Translator {
    Program *program;
    Module *module;
    Arena *arena;
    DxModule *dx;
    DxBuilder *builder;
    Shader *shader;
    DxSymbol *function;
    LLVMValueRef instruction;
    DxBlock *prologue; // goes before the first block
    Map values, blocks;
    DxValue *not_discarded;    // all ones until then, where DXIL cannot be asked
    Map payloads;              // by Resource
    DxValueVec passed_handles; // those that it has read from parameters
    DxValue *kept_handles;     // an array for the same; or NULL
    KeyMap handles;            // with constant indices
    Map indexed_variables;
    KeyMap debug_arrays;
    bool has_notes;
} Translator;

// translate.c
DxType *translate_scalar_type(Translator *t, LLVMTypeRef type); // of a vector, its components'
uint32_t part_count(LLVMTypeRef type);
Parts *new_parts(Translator *t, uint32_t count);
Parts *single_part(Translator *t, DxValue *value);
Parts *parts_of(Translator *t, LLVMValueRef value);
// Of the current call. An absent operand has no parts.
Parts *operand_parts(Translator *t, unsigned index);
DxValue *operand_scalar(Translator *t, unsigned index);
// Of the current instruction.
uint32_t result_count(Translator *t);
DxType *result_scalar(Translator *t);
// Reports an error at the current instruction, and returns zeros to go on with.
Parts *refuse_instruction(Translator *t, const char *format, ...) PRINTF_LIKE(2, 3);
// The first members of an operation's result, as many as the current instruction has parts.
Parts *members_of(Translator *t, DxValue *aggregate);

DxValue *pick_part(Translator *t, const Parts *parts, DxValue *index);
DxValue *add_variable(Translator *t, DxType *type);

// NULL past the end, which dx_call takes as undef.
static inline DxValue *part_or_undef(const Parts *parts, uint32_t index) {
    return index < parts->count ? parts->at[index] : NULL;
}

// Arguments for dx_call_array.
typedef struct Arguments {
    DxValue *items[20];
    uint32_t count;
} Arguments;

static inline void add_argument(Arguments *arguments, DxValue *value) {
    assert(arguments->count < COUNT_OF(arguments->items));
    arguments->items[arguments->count++] = value;
}

// Adds exactly `count`, padded with undef.
static inline void add_parts(Arguments *arguments, const Parts *parts, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        add_argument(arguments, part_or_undef(parts, i));
}

static inline DxValue *call_with(Translator *t, DxOp op, DxType *overload, const Arguments *arguments) {
    return dx_call_array(t->builder, op, overload, arguments->items, arguments->count);
}

// math.c
Parts *translate_arithmetic(Translator *t); // NULL if the instruction is none
Parts *translate_intrinsic(Translator *t, const char *name);
// Calls `op` for each component of the operands. The first one's type is the overload, if it has one.
Parts *each_component(Translator *t, DxOp op);
// The same bits as `count` scalars of `type`.
Parts *reinterpret_parts(Translator *t, const Parts *parts, DxType *type, uint32_t count);
// Whether the translator takes this call to one of expand_math's operations.
bool is_dxil_math(Module *module, LLVMValueRef call);

// Each of these returns NULL for an operation that is not its own. One without a result has no parts.
Parts *translate_math_op(Translator *t, Op op);
Parts *translate_buffer_op(Translator *t, Op op);
Parts *translate_texture_op(Translator *t, Op op);
Parts *translate_wave_op(Translator *t, Op op);
Parts *translate_stage_op(Translator *t, Op op);
Parts *translate_ray_op(Translator *t, Op op);
Parts *translate_node_op(Translator *t, Op op);
Parts *translate_debug_op(Translator *t, Op op);

// debug_notes.c
void find_indexed_variables(Translator *t, LLVMValueRef function);
void translate_debug_records(Translator *t); // before the current instruction
void set_notes_aside(Translator *t);         // once dead code is gone

// buffers.c
Binding *operand_binding(Translator *t, unsigned index);
// The operands from 1 on are the Atomic, the value and the comparand.
Parts *translate_atomic(Translator *t, const Parts *address);
// A load may give a status after its values.
uint32_t loaded_count(Translator *t);
Parts *with_status(Translator *t, Parts *values, DxValue *result);

// stages.c
void begin_stage(Translator *t);
// Calls `op` for each part of the result, with `query` if it is given and the part's number if it takes one.
Parts *read_components(Translator *t, DxOp op, DxValue *query);
// Calls `op` with the parts of all the current call's operands.
Parts *pass_operands(Translator *t, DxOp op, DxType *overload);

// rays.c
DxValue *payload_address(Translator *t, const Resource *resource);

// nodes.c: the record that a path names, whose first two steps are a ticket and an index.
DxValue *record_address(Translator *t, unsigned first_step);

// linkage.c
void declare_function(Translator *t, const char *name);
Parts *translate_return(Translator *t); // also stands for `unreachable`, which only libraries may hold
Parts *translate_import_call(Translator *t);
// A handle that is read from a parameter is a number in the code: see number_passed_handles.
DxValue *number_handle(Translator *t, DxValue *handle);
DxValue *numbered_handle(Translator *t, DxValue *number);
DxValue *handle_to_pass(Translator *t, unsigned operand);
