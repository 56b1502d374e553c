// The parts of LLVM's IR library that its C API lacks.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

// Access to state that no pointer reaches.
typedef enum HiddenAccess { HIDDEN_NONE, HIDDEN_READ, HIDDEN_READ_WRITE, HIDDEN_AND_VISIBLE } HiddenAccess;
LLVMAttributeRef llvm_memory_attribute(LLVMContextRef context, HiddenAccess access);
// Adds an operation's attributes at once, since LLVM would build a new list for each.
void llvm_describe_operation(LLVMValueRef function, HiddenAccess access, bool is_convergent,
                             bool is_speculatable);

const char *llvm_intrinsic_base_name(unsigned id);
LLVMValueRef llvm_build_intrinsic(LLVMBuilderRef builder, unsigned id, LLVMTypeRef result,
                                  const LLVMValueRef *operands, unsigned count);

// The scalar that was put into a vector at `index`, or NULL if only running the code can tell.
LLVMValueRef llvm_known_component(LLVMValueRef vector, unsigned index);

// LLVMSetFastMathFlags only adds flags.
void llvm_replace_fast_math(LLVMValueRef instruction, LLVMFastMathFlags flags);

// LLVM keeps this kind of metadata when it hoists or copies an instruction. NULL stands for none.
const char *llvm_annotation(LLVMValueRef value);
void llvm_set_annotation(LLVMValueRef instruction, const char *text);

LLVMValueRef llvm_before_builder(LLVMBuilderRef builder); // or NULL at the start of a block

// Unique in its function, and below llvm_block_number_limit.
unsigned llvm_block_number(LLVMBasicBlockRef block);
unsigned llvm_block_number_limit(LLVMValueRef function);

bool llvm_has_side_effects(LLVMValueRef instruction);
// Whether two values are instructions that differ at most in their operands.
bool llvm_is_same_operation(LLVMValueRef instruction, LLVMValueRef other);
// Whether they are one operation on the same operands, in either order where that does not matter.
bool llvm_computes_same(LLVMValueRef instruction, LLVMValueRef other);
// Leaves the instruction only the flags and the annotation that `other` has too.
void llvm_intersect_flags(LLVMValueRef instruction, LLVMValueRef other);
bool llvm_is_commutative(LLVMValueRef instruction);
bool llvm_is_target_intrinsic(LLVMValueRef function);
bool llvm_is_convergent(LLVMValueRef call);
unsigned llvm_predicate(LLVMValueRef comparison, bool with_operands_swapped);

typedef enum MemoryUse { MEMORY_UNUSED, MEMORY_READ, MEMORY_WRITTEN } MemoryUse;
MemoryUse llvm_memory_use(LLVMValueRef instruction); // a volatile or ordered load counts as a write

// Takes one edge out of the block's phis.
void llvm_remove_predecessor(LLVMBasicBlockRef block, LLVMBasicBlockRef predecessor);
void llvm_clear_incoming(LLVMValueRef phi);
void llvm_move_phis(LLVMBasicBlockRef from, LLVMBasicBlockRef to); // to its end

// A simpler value that equals `instruction`, or NULL.
LLVMValueRef llvm_simplify(LLVMValueRef instruction);

// Folds what needs the data layout too, such as a cast between a vector and a scalar.
LLVMValueRef llvm_fold_constant(LLVMModuleRef module, LLVMValueRef constant);

bool llvm_is_dead(LLVMValueRef instruction); // it has no use and no effect

LLVMValueRef llvm_entry_alloca(LLVMValueRef function, LLVMTypeRef type, const char *name);
LLVMBasicBlockRef llvm_split_block(LLVMValueRef first_of_tail);
// Leads the edges from `sources` to `block` through one new block.
void llvm_gather_edges(LLVMBasicBlockRef block, LLVMBasicBlockRef *sources, unsigned count);
LLVMValueRef llvm_underlying_object(LLVMValueRef pointer);
void llvm_erase_named_metadata(LLVMModuleRef module, const char *name);
void llvm_delete_body(LLVMValueRef function);
void llvm_remove_dead_constant_users(LLVMValueRef constant);
// Turns the constant expressions that use `constant` into instructions.
void llvm_expand_constant_users(LLVMValueRef constant);
bool llvm_inline_call(LLVMValueRef call);

LLVMMetadataRef llvm_loop_metadata(LLVMContextRef context, const char *option);
bool llvm_loop_has_option(LLVMValueRef back_branch, const char *option);
uint32_t llvm_loop_unroll_count(LLVMValueRef back_branch); // 0 if none is asked for

// The loop is then unrolled only if its trip count is constant, and only up to LLVM's size threshold.
void llvm_leave_unrolling_to_optimizer(LLVMValueRef back_branch);

typedef enum LlvmPass {
    LLVM_PASS_SROA,
    LLVM_PASS_SPLIT_AGGREGATES, // SROA, but the pieces stay in memory
    LLVM_PASS_SIMPLIFY_CFG,
    LLVM_PASS_SIMPLIFY_NESTED_CFG, // threads no jump, and makes no switch of ifs
    LLVM_PASS_INST_SIMPLIFY,
    LLVM_PASS_LOWER_SWITCH,
    LLVM_PASS_FIX_IRREDUCIBLE,
    LLVM_PASS_REMOVE_UNREACHABLE,
    LLVM_PASS_LCSSA,
    LLVM_PASS_SCALARIZE, // loads and stores too
} LlvmPass;

// `*passes` keeps the analysis managers from call to call, and starts as NULL. Returns whether the
// function changed.
struct LlvmPasses;
bool llvm_run_pass(struct LlvmPasses **passes, LlvmPass pass, LLVMValueRef function);
void llvm_passes_free(struct LlvmPasses *passes);

LLVM_C_EXTERN_C_END
