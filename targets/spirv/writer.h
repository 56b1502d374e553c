// The state that the parts of the Vulkan writer share. In code every integer is unsigned; only the
// variables that the host sees have their declared signs.
#pragma once

#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/ops.h"
#include "targets/spirv/binary.h"

typedef struct Variable {
    Id id;
    SpvStorageClass storage;
    const EntryPoint *listed_for; // the last entry point whose interface named it
} Variable;

// How a resource is declared. The variables come into being at their first use.
typedef struct ResourceState {
    bool is_raw; // accessed by address, so it is declared as words
    bool has_atomics;
    Id type; // of one descriptor: the block, image, sampler or sampled image
    Id image_type;
    Variable main, counter;
    struct {
        LLVMValueRef handle;
        const CfgNode *node;
        Id id;
    } loaded;           // the last descriptor
    Variable wide;      // the same buffer as 64-bit words, for atomics on them
    Variable narrow[2]; // and as 8-bit and 16-bit units, for stores
} ResourceState;

typedef struct Writer {
    Binary binary;
    Module *module;
    ResourceState *resources;
    Map types;       // of LLVM types
    Map values;      // the ids of constants, and of instructions written where they stand
    Map built;       // of vectors and aggregates, written where they are first needed
    Map variables;   // a Variable for each global and alloca
    Map ranges;      // for float_range
    KeyMap laid_out; // types with a layout
    Id *spec_constants;
    bool has_group_size_builtin;
    Map pointer_rules; // by id, where there are any
    bool uses_addresses, stores_bytes, has_memory_model;
    bool has_float_controls;
    bool demotes; // a discarded pixel goes on as a helper

    struct DebugWriter *debug; // NULL unless it describes the source

    // Of the entry point being written:
    const EntryPoint *entry;
    Id entry_id;
    WordVec interface;
    KeyMap builtins;
    struct StageVariable *stage_variables; // by element
    bool uses_derivatives, uses_quads;
    Id *parameters;                  // of an exported function, after the variable of its result
    Id *port_types, *port_variables; // of a node's outputs
    Variable node_input;

    // Of the function being written:
    const Cfg *cfg;
    const CfgNode *node;
    bool block_is_closed; // by an operation that is a terminator in SPIR-V
} Writer;

#define emit(writer, op, type, ...) \
    write_result(&(writer)->binary, SECTION_CODE, op, type, WORDS(__VA_ARGS__))
#define emit_void(writer, op, ...) write_instruction(&(writer)->binary, SECTION_CODE, op, __VA_ARGS__)
#define emit_glsl(writer, instruction, type, ...) \
    emit(writer, SpvOpExtInst, type, import_instructions(&(writer)->binary, "GLSL.std.450"), instruction, \
         __VA_ARGS__)
#define set_mode(writer, ...) \
    set_execution_mode(&(writer)->binary, SpvOpExecutionMode, (writer)->entry_id, WORDS(__VA_ARGS__))

// Drivers widen a relaxed integer by its type's sign, and the code's types have none.
static inline bool is_relaxed(Scalar scalar) {
    return scalar == SCALAR_MIN16_FLOAT || scalar == SCALAR_MIN16_UINT;
}

// values.c
bool is_spirv_matrix(LLVMTypeRef type);
Id type_id(Writer *writer, LLVMTypeRef type);
Id result_type(Writer *writer, LLVMValueRef value);
Id value_id(Writer *writer, LLVMValueRef value);
Id operand_id(Writer *writer, LLVMValueRef user, unsigned index);
Id number_id(Writer *writer, uint32_t number);
Id spec_constant_id(Writer *writer, uint32_t index);
Id retype(Writer *writer, Id value, Id from, Id to);         // a bitcast, if they differ
Id refuse(Writer *writer, const char *what);                 // reports that Vulkan has no form for it
const char *source_name(Writer *writer, LLVMValueRef value); // without the suffixes that passes add
Variable declare_variable(Writer *writer, SpvStorageClass storage, Id type, const char *name);
Id use_variable(Writer *writer, Variable *variable); // puts it in the entry point's interface

// composites.c
bool is_built_on_demand(LLVMValueRef value);
Id build_composite(Writer *writer, LLVMValueRef value);
Id component_id(Writer *writer, LLVMValueRef vector, unsigned index);
Id slice_id(Writer *writer, LLVMValueRef vector, unsigned count); // its first components
Id splat_source_id(Writer *writer, LLVMValueRef vector);          // 0 unless all components are one scalar
Id resize_vector(Writer *writer, Id vector, Id component, unsigned from, unsigned to); // pads with zeros
Id emit_vector(Writer *writer, Id type, const Id *components, unsigned count);

// The rest return the instruction's result, or 0 if it has none.
// arithmetic.c
Id write_arithmetic(Writer *writer, LLVMValueRef instruction);
// Decorates `result` as the flags of `instruction` ask. Only the second is for what could contract.
Id with_float_mode(Writer *writer, LLVMValueRef instruction, Id result);
Id with_float_rules(Writer *writer, LLVMValueRef instruction, Id result);

// quotients.c
Id write_quotient(Writer *writer, LLVMValueRef division);
Id write_remainder(Writer *writer, LLVMValueRef remainder);

// float_modes.c
void set_float_modes(Writer *writer);
// Whether only NaN and infinity keep it from being folded, as with `x * 0`, `x - x` and `isnan(x)`.
bool meets_specials(LLVMValueRef instruction);
LLVMValueRef known_component(LLVMValueRef value, unsigned index, double magnitude); // or NULL
bool has_known_component(LLVMValueRef value, double magnitude);

// math.c
bool is_native_math(Module *module, LLVMValueRef call);
Id write_intrinsic(Writer *writer, LLVMValueRef call, const char *name);
Id write_math(Writer *writer, Op op, LLVMValueRef call);

// memory.c
void declare_locals(Writer *writer, LLVMValueRef function);
Id write_memory_access(Writer *writer, LLVMValueRef instruction);
Id write_address_access(Writer *writer, Op op, LLVMValueRef call);
// `call` has the operands of an atomic operation. `scalar` is what `pointer` points at.
Id emit_atomic(Writer *writer, LLVMValueRef call, Id pointer, Scalar scalar);

// accesses.c
// What each access through a pointer must say of itself.
typedef struct PointerRules {
    uint32_t alignment; // of a device address; otherwise 0
    // These count only in the Vulkan memory model:
    bool is_shared;       // other invocations may write what it points at
    SpvScope coherent_in; // or 0
    bool is_volatile;
} PointerRules;
Id with_rules(Writer *writer, Id pointer, PointerRules rules);
PointerRules rules_of_resource(const Resource *resource);
Id emit_load(Writer *writer, Id type, Id pointer);
void emit_store(Writer *writer, Id pointer, Id value);
SpvScope device_scope(const Writer *writer);
Id barrier_semantics(Writer *writer, uint32_t storage_classes);
Id physical_pointer(Writer *writer, Id pointee, Id address);

// spelled.c
Id spelled_type_id(Writer *writer, const DataType *type);
Id declared_type_id(Writer *writer, const DataType *type); // with its signs, and without a layout
Id typed_constant(Writer *writer, Scalar scalar, uint64_t bits);
void decorate_as_spelled(Writer *writer, Id id, uint32_t member,
                         const SpirvDecorations *decorations); // or UNSET

// resources.c
Id descriptor_type(Writer *writer, const Resource *resource);
void declare_function_variables(Writer *writer, LLVMValueRef function);
ResourceState *resource_state(Writer *writer, const Resource *resource);
bool is_combined(const Resource *texture); // with its sampler, in one descriptor
bool is_nonuniform(Writer *writer, LLVMValueRef handle);
Id descriptor_pointer(Writer *writer, LLVMValueRef handle);
// Points into the descriptor that `handle` names, within `variable`, one of its resource's.
Id point_into(Writer *writer, LLVMValueRef handle, Variable *variable, Id pointee, Words path);
Id load_descriptor(Writer *writer, LLVMValueRef handle);
Id mark_nonuniform(Writer *writer, LLVMValueRef handle, Id id);
Variable *main_variable(Writer *writer, const Resource *resource);
Variable *counter_variable(Writer *writer, const Resource *resource);
Variable *narrow_variable(Writer *writer, const Resource *resource, uint32_t bits);
Variable *wide_variable(Writer *writer, const Resource *resource);

// block_types.c
Id data_type_id(Writer *writer, const DataType *type, const Resource *resource);
Id block_type(Writer *writer, const Resource *resource, Scalar word); // of a raw buffer's words
Id counter_block_type(Writer *writer);
Id narrow_block_type(Writer *writer, const Resource *resource, uint32_t bits);
Id stored_integer_type(Writer *writer, uint32_t bits);
Id pointee_block_type(Writer *writer, const Resource *pointee);
bool has_layout(const Resource *resource);
bool has_matrix_type(const DataType *type); // otherwise it is a vector, or an array of stored vectors
SpvStorageClass storage_of(const Writer *writer, const Resource *resource);

// image_types.c
Id image_type(Writer *writer, const Resource *resource);
SpvImageFormat image_format(Writer *writer, const Resource *resource);
Scalar sampled_scalar(const Resource *resource);

Id write_buffer_op(Writer *writer, Op op, LLVMValueRef call);  // buffers.c
Id write_reference(Writer *writer, LLVMValueRef call);         // likewise
Id write_texture_op(Writer *writer, Op op, LLVMValueRef call); // textures.c
Id write_wave_op(Writer *writer, Op op, LLVMValueRef call);    // waves.c

// inline_spirv.c
Id write_inline_spirv(Writer *writer, Op op, LLVMValueRef call);

// rays.c
Id write_ray_op(Writer *writer, Op op, LLVMValueRef call);

Id acceleration_structure_type(Writer *writer);
bool uses_nvidia_rays(const Options *options);

void declare_ray_queries(Writer *writer, LLVMBasicBlockRef entry);

// stage_variables.c
Variable *builtin_variable(Writer *writer, SpvBuiltIn builtin, SpvStorageClass storage, Id type);
Id load_builtin(Writer *writer, SpvBuiltIn builtin, Id type);

// stage_io.c
Id write_stage_io(Writer *writer, Op op, LLVMValueRef call);

// stage_ops.c
Id write_launch_op(Writer *writer, Op op, LLVMValueRef call);
Id write_raster_op(Writer *writer, Op op, LLVMValueRef call);
void write_scoped_barrier(Writer *writer, Op op, LLVMValueRef call);
Id write_printf(Writer *writer, LLVMValueRef call);
Id group_size_part(Writer *writer, unsigned axis);

// function.c
void write_function(Writer *writer, LLVMValueRef function, Id id, const char *name);
void begin_function(Writer *writer, Id id, const char *name);

// exports.c
void write_export(Writer *writer);
void begin_export(Writer *writer, Id id, const char *name);
void receive_parameters(Writer *writer);
void write_return(Writer *writer, LLVMValueRef instruction); // of any function

// nodes.c
bool has_nodes(const Module *module);
void declare_node(Writer *writer);
void declare_node_outputs(Writer *writer);
Id records_pointer(Writer *writer, LLVMValueRef ticket);
Id write_node_op(Writer *writer, Op op, LLVMValueRef call);

// entry_point.c
void write_entry_point(Writer *writer, const EntryPoint *entry);
bool group_sizes_need_ids(const Interface *interface);
