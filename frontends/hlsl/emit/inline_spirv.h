// What the vk:: attributes and types spell out for Vulkan.
#pragma once

#include "frontends/hlsl/emit/emitter.h"

typedef struct InlineSpirv {
    Map llvm_types;   // by DataType
    KeyMap ext_types; // the DataType of each vk::ext_type, by its number
    KeyMap pointees;  // resources, counted from one
    Map pointer_types, noted;
    Map homes_by_memory;
    Vec(struct Home *) homes;
} InlineSpirv;

// Instructions, execution modes, capabilities and extensions (inline_spirv.c)

void note_vulkan_requirements(Emitter *e, const Attribute *attributes);
void emit_execution_modes(Emitter *e, const Attribute *attributes);
bool is_spirv_instruction(const Function *function);
Place emit_spirv_instruction(Emitter *e, const Expr *call, const Place *arguments);
LLVMValueRef build_clock_read(Emitter *e, LLVMValueRef scope);

// Types, decorations and pointers (spirv_types.c)

const DataType *spelled_data_type(Emitter *e, const Type *type);
LLVMTypeRef declared_llvm_type(Emitter *e, const DataType *type); // which keeps its signs and its members
LLVMValueRef spirv_zero(Emitter *e, const Type *type);
Place define_spirv_type(Emitter *e, const Expr *call); // of a vk::ext_type_def
SpirvDecorations spirv_decorations(Emitter *e, const Attribute *attributes);
// Removes the decoration and gives its operand, if it is there with one.
uint32_t take_decoration(SpirvDecorations *decorations, uint32_t number, uint32_t otherwise);
uint32_t vulkan_offset_of(const Variable *member); // or UNSET
const DataType *physical_pointer_type(Emitter *e, const Type *buffer_pointer);
Place pointee_place(Emitter *e, const Type *type, LLVMValueRef address, uint32_t alignment);
Place emit_pointee(Emitter *e, const Expr *expr);

// Variables that keep their declared types (spirv_variables.c)

void note_memory(Emitter *e, LLVMValueRef memory, const Type *type);
void note_variable(Emitter *e, LLVMValueRef memory, const Variable *variable);
bool is_spirv_global(const Variable *variable);
Place spirv_global_place(Emitter *e, const Variable *variable);
Place spirv_temporary(Emitter *e, const Type *type);
LLVMValueRef build_reference(Emitter *e, Place place);
void house_variables(Emitter *e); // once all code is there
