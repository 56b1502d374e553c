// Short forms for reading and building LLVM values, for all front ends, passes and targets.
// Builders insert at the module's builder and fold constants.
#pragma once

#include "ir/llvm_shim.h"
#include "ir/module.h"

const char *name_of(LLVMValueRef value);
// For a value that stands for `value`: its name and a dot, where a source name ends. Empty if it has none.
const char *derived_name(Arena *arena, LLVMValueRef value);
LLVMValueRef called_function(LLVMValueRef value); // NULL unless it is a direct call
// The name of the intrinsic that `value` calls, without "llvm." and types ("fabs", "fptosi.sat"); or NULL.
const char *intrinsic_name(LLVMValueRef value);

LLVMValueRef function_of(LLVMValueRef instruction);
LLVMValueRef first_after_allocas(LLVMValueRef function);
LLVMValueRef incoming_value(LLVMValueRef phi, LLVMBasicBlockRef predecessor);
// An empty phi at the block's start, without a debug location. It moves the builder.
LLVMValueRef prepend_phi(Module *module, LLVMBasicBlockRef block, LLVMTypeRef type, const char *name);

bool is_vector_type(LLVMTypeRef type);
bool is_float_type(LLVMTypeRef type);                         // a scalar or a vector
unsigned component_count(LLVMTypeRef type);                   // 1 unless it is a vector
LLVMTypeRef component_type(LLVMTypeRef type);                 // itself unless it is a vector
unsigned component_bits(LLVMTypeRef type);                    // of an integer or a float
LLVMTypeRef vector_of(LLVMTypeRef component, unsigned count); // one component gives a scalar
LLVMTypeRef same_shape(LLVMTypeRef shape, LLVMTypeRef component);
uint64_t type_size(Module *module, LLVMTypeRef type); // as an array's element

// As stored: bool is i32.
LLVMTypeRef scalar_llvm_type(Module *module, Scalar scalar);
// The value that a buffer path to `type` moves. A matrix is an array of rows, each a vector_of.
LLVMTypeRef data_llvm_type(Module *module, const DataType *type);

LLVMValueRef const_i32(Module *module, uint32_t value);
LLVMValueRef const_int(LLVMTypeRef type, uint64_t value); // in every component
LLVMValueRef const_float(LLVMTypeRef type, double value); // in every component

// Puts the builder before `instruction`, and takes over its debug location and fast-math flags.
void position_before(Module *module, LLVMValueRef instruction);
void replace_instruction(LLVMValueRef instruction, LLVMValueRef replacement); // NULL just erases
// Moves `instruction` and all after it to a new block, which it returns. The old block has no terminator.
LLVMBasicBlockRef split_block_before(LLVMValueRef instruction);

LLVMValueRef with_fast_math(Module *module,
                            LLVMValueRef value); // gives it module->fast_math, if it can have flags
LLVMValueRef build_binary(Module *module, LLVMOpcode opcode, LLVMValueRef left, LLVMValueRef right);
LLVMValueRef build_component(Module *module, LLVMValueRef value, unsigned index); // a scalar is its own
LLVMValueRef build_vector(Module *module, const LLVMValueRef *components,
                          unsigned count); // one gives a scalar
bool is_null_pointer(LLVMValueRef value);  // also as Clang writes it, cast from another address space
LLVMValueRef build_pointer_bits(Module *module, LLVMValueRef pointer); // as an i64
LLVMValueRef build_splat(Module *module, LLVMValueRef scalar, unsigned count);
LLVMValueRef build_slice(Module *module, LLVMValueRef vector, unsigned first, unsigned count);

// `name` is as "llvm.fabs". The result and the operands decide the overload.
LLVMValueRef build_intrinsic_array(Module *module, const char *name, LLVMTypeRef result,
                                   const LLVMValueRef *operands, unsigned count);
#define build_intrinsic(module, name, result, ...) \
    build_intrinsic_array(module, name, result, VALUE_LIST(__VA_ARGS__))

void add_function_attribute(Module *module, LLVMValueRef function, const char *name);

// [branch] and [flatten], on a conditional branch or a switch.
typedef enum BranchHint { BRANCH_HINT_NONE, BRANCH_HINT_BRANCH, BRANCH_HINT_FLATTEN } BranchHint;
void set_branch_hint(Module *module, LLVMValueRef branch, BranchHint hint);
BranchHint branch_hint(Module *module, LLVMValueRef branch);

// [loop] and [unroll], as llvm.loop metadata on the branch that goes back to the header.
typedef enum LoopHint { LOOP_HINT_NONE, LOOP_HINT_LOOP, LOOP_HINT_UNROLL } LoopHint;
void set_loop_hint(Module *module, LLVMValueRef back_branch, LoopHint hint);
void clear_loop_hint(Module *module, LLVMValueRef back_branch);
LoopHint loop_hint(LLVMValueRef back_branch);
