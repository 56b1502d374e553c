// The steps that bring a DXIL module to the shared IR: its metadata becomes the interface, and its code
// is upgraded.
#pragma once

#include "ir/build.h"
#include "ir/normalize/dxil_mapping.h"

// What the code of one entry point refers to.
typedef struct EntryState {
    WordVec elements[3];            // by signature and DXIL's id
    uint32_t payload_size, payload; // of the mesh stages; the resource is UNSET if there is none
} EntryState;

typedef struct DxilReader {
    Module *module;
    Location file;
    LLVMModuleRef reflection; // the STAT part, which has the names; or NULL
    bool has_failed, ignores_code;
    uint64_t flags;
    WordVec used_masks; // for each element in a signature
    EntryPoint *entry;  // the current one
    EntryState *state;
    Vec(EntryState) states;          // of the entry points that are shaders, which come first
    Vec(LLVMTypeRef) declared_types; // of the resources in the tables, as the reflection has them; or NULL
    KeyMap resources;                // one more than each index, by ResourceKey
    Map resource_variables;          // the same, by a library's global
    Map annotations;                 // by struct type, and by a library's function
    Map payload_accesses;            // by struct type
    Map data_types[2], passed_types;
    Map handles; // by the DXIL value
    ValueVec handle_phis;
    LLVMValueRef call;
    bool keeps_lines; // the code is the debug module, for the CPU's checker
} DxilReader;

// The three ways in which code names a resource.
typedef struct ResourceKey {
    enum { BY_ID, BY_REGISTER, BY_PROPERTIES } form;
    uint32_t words[3];
} ResourceKey;

// Reports only the first error.
void reject_dxil(DxilReader *reader, const char *format, ...) PRINTF_LIKE(2, 3);

// The same, for what may well be valid.
#define refuse_dxil(reader, ...) \
    ((reader)->module->is_beyond_reader |= !(reader)->has_failed, reject_dxil(reader, __VA_ARGS__))

// nodes.c: what is absent or of another kind reads as NULL, 0 or "".
ValueVec named_nodes(Module *module, LLVMModuleRef llvm, const char *name);
ValueVec node_items(Module *module, LLVMValueRef node);
LLVMValueRef item_at(ValueVec items, uint32_t index);
uint64_t number_of_node(LLVMValueRef node);
uint32_t number_at(ValueVec items, uint32_t index);
const char *text_of_node(Module *module, LLVMValueRef node);
LLVMValueRef tagged_node(ValueVec tags, uint32_t tag); // in a list of tags and values

LLVMValueRef dxil_attachment(Module *module, LLVMValueRef instruction, const char *kind);
DxOp dxil_opcode_of(LLVMValueRef value); // DXOP_NONE unless it is the call of an operation

// read_library.c: adds the exported and imported functions, and what ray tracing stages receive.
void read_dxil_linkage(DxilReader *reader);

// read_entry.c
void enter_function(DxilReader *reader, LLVMValueRef function); // makes its entry point the current one
void read_function_settings(Arena *arena, EntryPoint *entry);
void read_dxil_entry(DxilReader *reader);
// The input element for a system value that DXIL reads with an operation. It is added if need be.
uint32_t system_value_element(DxilReader *reader, SystemValue value);

// read_resources.c
void read_dxil_resources(DxilReader *reader);
uint32_t find_resource(DxilReader *reader, ResourceKey key); // or UNSET
// One from a heap, or one that another function passes, of which only the properties of a handle tell.
uint32_t annotated_resource(DxilReader *reader, uint32_t first_word, uint32_t second_word,
                            bool has_wide_atomics, bool is_passed);

// read_types.c: each falls back on plain words where `type` is NULL or does not have the size.
const char *dxil_struct_name(Arena *arena, LLVMTypeRef type); // of a struct
void index_annotations(DxilReader *reader, LLVMModuleRef llvm);
void type_constant_buffer(DxilReader *reader, Resource *resource, LLVMTypeRef type, uint32_t size);
void type_structured_buffer(DxilReader *reader, Resource *resource, LLVMTypeRef type, uint32_t stride);

// upgrade.c
void upgrade_dxil(DxilReader *reader);
bool is_dxil_call(LLVMValueRef instruction);
bool has_dxil_signature(const Module *module, LLVMValueRef call, const char *types); // or one of vectors

// upgrade_vectors.c
void upgrade_vectors(DxilReader *reader);

// upgrade_memory.c
void upgrade_variables(DxilReader *reader);
void upgrade_payload(DxilReader *reader);

// upgrade_operands.c: the operands of the current call count from the one after the opcode.
LLVMValueRef dxil_operand(const DxilReader *reader, unsigned index);
LLVMValueRef optional_operand(const DxilReader *reader, unsigned index); // NULL for undef
uint32_t constant_operand(const DxilReader *reader, unsigned index);
LLVMValueRef vector_operand(DxilReader *reader, unsigned first, unsigned count);
// The type in which the shared IR moves a value in and out: bool and minimum precision take 32 bits.
LLVMTypeRef stored_type(const DxilReader *reader, LLVMTypeRef type);
LLVMValueRef to_stored(const DxilReader *reader, LLVMValueRef value, bool is_signed);
LLVMValueRef from_stored(const DxilReader *reader, LLVMValueRef value, LLVMTypeRef type);
// Of the struct that the current call gives.
uint32_t used_members(const DxilReader *reader); // a bit for each
LLVMTypeRef member_scalar(const DxilReader *reader);
void replace_members(DxilReader *reader, unsigned first, LLVMValueRef components);

// Each of these replaces the uses of the current call, or returns false if the operation is not its own.
bool upgrade_math_op(DxilReader *reader, DxOp op);
bool upgrade_resource_op(DxilReader *reader, DxOp op);
bool upgrade_stage_op(DxilReader *reader, DxOp op);
bool replace_call(DxilReader *reader, LLVMValueRef value); // returns true

// upgrade_handles.c
bool upgrade_handle_op(DxilReader *reader, DxOp op);
// A library's handles also go through memory and phis. Returns whether the instruction was such a step.
bool upgrade_handle_carrier(DxilReader *reader, LLVMValueRef instruction);
void close_handle_phis(DxilReader *reader);
LLVMValueRef handle_operand(DxilReader *reader, unsigned index); // NULL after an error
LLVMValueRef query_operand(DxilReader *reader);
