// The short optimizer. Drivers optimize again, so it does only what pays for itself.
//
//     before:  sum = 0; [unroll] for (k = 1; k <= 4; k++) sum += k; out[i] = sum;
//     after:   out[i] = 10;
#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/debug/variables.h"
#include "ir/passes/control_flow/loop_pins.h"
#include "ir/passes/optimize/common_values.h"
#include "ir/passes/optimize/dead_code.h"
#include "ir/passes/optimize/dead_loops.h"
#include "ir/passes/optimize/llvm_passes.h"
#include "ir/passes/optimize/unroll.h"
#include "ir/passes/optimize/variables.h"
#include "ir/passes/passes.h"

// A read of a resource that nothing can write is pure, so that repeated reads merge.
static void refine_effects(Module *module, LLVMValueRef function) {
    LLVMAttributeRef pure = llvm_memory_attribute(module->context, HIDDEN_NONE);
    each_instruction_in(call, function) {
        Effects effects = op_info(op_of(module, call))->effects;
        const Resource *resource = effects & EFFECT_READS_RESOURCE
                                       ? handle_resource(module, op_operand(call, ACCESSED_HANDLE))
                                       : NULL;
        if (resource && !resource->is_writable &&
            (resource_is_bound(resource) || resource->kind == RESOURCE_NODE_RECORD))
            LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex, pure);
    }
}

// LLVM cannot drop these itself: they pose as writes, so that they are never merged or moved.
static void drop_unused_wave_operations(Module *module) {
    each_function(function, module->llvm) {
        Op op = op_of_function(module, function);
        if (!op_is(op, FAMILY_WAVE | FAMILY_QUAD))
            continue;
        each_use(use, function)
            if (!LLVMGetFirstUse(LLVMGetUser(use)))
                LLVMInstructionEraseFromParent(LLVMGetUser(use));
    }
}

// Whether an operand that the targets need as a constant is not one yet.
static bool waits_for_constant(Module *module, LLVMValueRef call) {
    Op op = op_of(module, call);
    bool has_offset =
        op == OP_SAMPLE || op == OP_SAMPLE_LEVEL || op == OP_SAMPLE_GRAD || op == OP_TEXTURE_LOAD;
    if (has_offset)
        return !LLVMIsConstant(
            LLVMGetOperand(call, op == OP_TEXTURE_LOAD ? TEXTURE_LOAD_OFFSET : SAMPLING_OFFSET));
    return op == OP_BARRIER && !LLVMIsConstant(op_operand(call, BARRIER_FLAGS));
}

static ValueVec calls_waiting_for_constants(Module *module, LLVMValueRef function) {
    ValueVec calls = {0};
    if (!module_uses_any(module, FAMILY_SAMPLING | FAMILY_TEXTURE) && !module_uses(module, OP_BARRIER))
        return calls;
    each_instruction_in(call, function)
        if (waits_for_constant(module, call))
            vec_push(module->arena, &calls, call);
    return calls;
}

// Texel offsets often come from loop counters, in loops that carry no [unroll].
static void mark_loops_around(Module *module, LLVMValueRef function, ValueVec calls) {
    Cfg cfg = cfg_build(module->arena, function);
    vec_each(call, &calls) {
        const CfgNode *node = cfg_node(&cfg, LLVMGetInstructionParent(*call));
        for (const CfgNode *loop = node ? node->loop : NULL; loop; loop = loop->outer_loop)
            vec_each(from, &loop->predecessors)
                if (cfg_dominates(loop, *from))
                    set_loop_hint(module, LLVMGetBasicBlockTerminator((*from)->block), LOOP_HINT_UNROLL);
    }
}

static void clean_up(Module *module, LLVMValueRef function) {
    merge_common_values(module, function);
    if (has_branches(function))
        simplify_branches(module, function);
}

// Unrolling makes indices constant, which frees arrays, whose contents may bound further loops.
// Returns the branch that closes a loop too long to unroll, or NULL.
static LLVMValueRef unroll_and_promote(Module *module, LLVMValueRef function, bool needs_all) {
    LLVMValueRef too_long;
    while (unroll_marked_loops(module, function, needs_all, &too_long)) {
        promote_all_variables(module, function);
        clean_up(module, function);
    }
    return too_long;
}

static void fold(Module *module, LLVMValueRef function) {
    refine_effects(module, function);
    clean_up(module, function);
    // Folding may have made an array's indices constant.
    if (promote_all_variables(module, function))
        clean_up(module, function);
    LLVMValueRef too_long = unroll_and_promote(module, function, false);
    ValueVec waiting = calls_waiting_for_constants(module, function);
    if (waiting.count) {
        mark_loops_around(module, function, waiting);
        too_long = unroll_and_promote(module, function, true);
    }
    if (too_long)
        warn_of_unroll_limit(module, too_long);
}

static bool every_call_is_native(Module *module, LLVMValueRef call) {
    (void)module, (void)call;
    return true;
}

// Going backward takes a whole chain at once, which merge_common_values does not.
static void drop_dead_instructions(LLVMBasicBlockRef block) {
    EACH_LLVM(LLVMValueRef, instruction, LLVMGetLastInstruction(block), LLVMGetPreviousInstruction) {
        if (llvm_is_dead(instruction))
            LLVMInstructionEraseFromParent(instruction);
    }
}

// Even unoptimized. A target with pointers can do without, and its debugger needs the variables in memory.
static bool must_fold(Module *module, LLVMValueRef function) {
    return !(module->options->debug_info && module->target->has_pointers) &&
           (has_marked_loop(function) || calls_waiting_for_constants(module, function).count);
}

static void optimize(Module *module) {
    bool keeps_variables = module->options->opt_level == OPT_NONE || keeps_variables_in_memory(module);
    pin_loops(module);
    each_function(function, module->llvm) {
        if (LLVMIsDeclaration(function))
            continue;
        if (!keeps_variables || must_fold(module, function))
            fold(module, function);
        else
            run_llvm_pass(module, LLVM_PASS_REMOVE_UNREACHABLE, function);
    }
    expand_math(module, every_call_is_native);
    drop_unused_wave_operations(module);
    each_function(function, module->llvm) {
        if (LLVMIsDeclaration(function))
            continue;
        if (keeps_variables)
            run_llvm_pass(module, LLVM_PASS_INST_SIMPLIFY, function);
        else
            merge_common_values(module, function);
        if (!keeps_variables && shrink_variables(module, function)) {
            promote_all_variables(module, function);
            merge_common_values(module, function);
            // A handle that was in a variable now shows which reads are pure.
            refine_effects(module, function);
        }
        if (!keeps_variables && has_branches(function)) {
            do {
                remove_dead_code(module, function);
                simplify_branches(module, function);
            } while (bypass_dead_loops(module, function));
        } else if (!keeps_variables) {
            drop_dead_instructions(LLVMGetEntryBasicBlock(function));
        }
    }
}

const Pass optimize_pass = {"optimize", optimize};
