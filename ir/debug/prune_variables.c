// Gives up the values that only a debugger would see. At -Og those are all that the shader does not need. At
// -O0 they are those that would ask for more than the shader does: another resource, stage or feature.
//
//     before:  %unused = kiln.sample(%other_texture)     kiln.debug_value(0, %unused)
//     after:   kiln.debug_value(0, undef)
#include "ir/build.h"
#include "ir/debug/variables.h"
#include "ir/passes/optimize/dead_code.h"
#include "ir/passes/optimize/dead_loops.h"
#include "ir/passes/optimize/llvm_passes.h"
#include "ir/slice.h"

typedef struct Pruner {
    Module *module;
    Arena *arena;
    Stage stage;
    Slice needed; // by the shader
    Map used;     // the resources, operations and scalar types of that code
    Map effects;  // for each other value that a debugger's values come from, a ValueVec of what it causes
    ValueVec wanted;
    Map lost;
} Pruner;

// Wave operations pose as writes, and a variable matters only if it is read.
static bool has_effect(Module *module, LLVMValueRef instruction) {
    Op op = op_of(module, instruction);
    if (is_debug_op(op) || op_is(op, FAMILY_WAVE | FAMILY_QUAD) ||
        (LLVMIsAStoreInst(instruction) &&
         LLVMIsAAllocaInst(llvm_underlying_object(LLVMGetOperand(instruction, 1)))))
        return false;
    return LLVMIsAReturnInst(instruction) || llvm_has_side_effects(instruction);
}

// What a device or a host must provide for an instruction, if that is not always there.
static const void *need_of(Module *module, LLVMValueRef instruction) {
    enum { ALWAYS_THERE = FAMILIES_OF_MATH | FAMILY_MARKER | FAMILY_LAUNCH | FAMILIES_OF_BUFFERS };
    Op op = op_of(module, instruction);
    if (op == OP_HANDLE)
        return handle_resource(module, instruction);
    bool is_plain = op == OP_NONE || op == OP_INPUT || op_is(op, ALWAYS_THERE | FAMILY_DERIVATIVE);
    return is_plain ? NULL : op_info(op);
}

static LLVMTypeRef optional_type(LLVMValueRef value) {
    unsigned bits = component_bits(LLVMTypeOf(value));
    return bits == 16 || bits == 64 ? component_type(LLVMTypeOf(value)) : NULL;
}

static void find_needed(Pruner *pruner, LLVMValueRef function) {
    Module *module = pruner->module;
    slice_survey(&pruner->needed, function);
    each_instruction_in(instruction, function)
        if (has_effect(module, instruction))
            slice_add(&pruner->needed, instruction);
    each_instruction_in(instruction, function) {
        const void *needs[] = {need_of(module, instruction), optional_type(instruction)};
        for (size_t i = 0; i < COUNT_OF(needs); i++)
            if (needs[i] && slice_holds(&pruner->needed, instruction))
                map_put(pruner->arena, &pruner->used, needs[i], needs[i]);
    }
}

static bool asks_for_more(const Pruner *pruner, LLVMValueRef instruction) {
    Module *module = pruner->module;
    Op op = op_of(module, instruction);
    const void *need = need_of(module, instruction), *type = optional_type(instruction);
    bool is_usual = op_is(op, FAMILY_SAMPLING | FAMILY_DERIVATIVE) && pruner->stage == STAGE_PIXEL;
    if (op_is(op, FAMILY_DERIVATIVE) && !is_usual)
        return true;
    if ((need && !is_usual && !map_get(&pruner->used, need)) || (type && !map_get(&pruner->used, type)))
        return true;
    if (op != OP_NONE && !(op_info(op)->stages >> pruner->stage & 1))
        return true;
    for (int i = 0; i < LLVMGetNumOperands(instruction);
         i++) { // dead code may use a resource that is not set
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (LLVMTypeOf(operand) == module->handle_type && !handle_resource(module, operand) &&
            !slice_holds(&pruner->needed, operand))
            return true;
    }
    return false;
}

static bool costs_nothing(LLVMValueRef instruction) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMBr: return !LLVMIsConditional(instruction);
    case LLVMLoad: return LLVMIsAAllocaInst(llvm_underlying_object(LLVMGetOperand(instruction, 0)));
    case LLVMAlloca:
    case LLVMStore:
    case LLVMGetElementPtr:
    case LLVMZExt:
    case LLVMBitCast:
    case LLVMExtractElement:
    case LLVMInsertElement:
    case LLVMShuffleVector:
    case LLVMExtractValue:
    case LLVMInsertValue: return true;
    default: return false;
    }
}

static bool must_go(const Pruner *pruner, LLVMValueRef value) {
    if (!LLVMIsAInstruction(value) || is_debug_op(op_of(pruner->module, value)))
        return false;
    return asks_for_more(pruner, value) ||
           (pruner->module->options->opt_level > OPT_NONE && !costs_nothing(value));
}

static void want_cause(void *user, LLVMValueRef effect, LLVMValueRef cause) {
    Pruner *pruner = user;
    if (slice_holds(&pruner->needed, cause))
        return;
    ValueVec *effects = map_get(&pruner->effects, cause);
    if (!effects) {
        map_put(pruner->arena, &pruner->effects, cause, effects = arena_new(pruner->arena, ValueVec));
        vec_push(pruner->arena, &pruner->wanted, cause);
    }
    vec_push(pruner->arena, effects, effect);
}

static void find_lost(Pruner *pruner) {
    ValueVec waiting = {0};
    while (pruner->wanted.count) {
        LLVMValueRef value = vec_pop(&pruner->wanted);
        slice_each_cause(&pruner->needed, value, want_cause, pruner);
        if (must_go(pruner, value))
            vec_push(pruner->arena, &waiting, value);
    }
    while (waiting.count) {
        LLVMValueRef value = vec_pop(&waiting);
        const ValueVec *effects = map_get(&pruner->effects, value);
        if (map_get(&pruner->lost, value))
            continue;
        map_put(pruner->arena, &pruner->lost, value, value);
        for (uint32_t i = 0; effects && i < effects->count; i++)
            vec_push(pruner->arena, &waiting, effects->items[i]);
    }
}

// Whether it is no longer known that the operation runs, or which piece it speaks of.
static bool is_adrift(const Pruner *pruner, LLVMValueRef call) {
    for (unsigned i = DEBUG_VALUE_PATH; i < op_operand_count(call); i++)
        if (map_get(&pruner->lost, op_operand(call, i)))
            return true;
    return map_get(&pruner->lost, LLVMBasicBlockAsValue(LLVMGetInstructionParent(call)));
}

// A variable goes if it never has a value, or if a stale one could stay in it.
static void prune_calls(Pruner *pruner, const ValueVec *calls) {
    Module *module = pruner->module;
    Map has_value = {0}, is_stale = {0};
    vec_each(call, calls) {
        const DebugVariable *variable =
            op_of(module, *call) == OP_DEBUG_VALUE ? variable_of_op(module, *call) : NULL;
        if (!variable)
            continue;
        LLVMValueRef value = op_operand(*call, DEBUG_VALUE_VALUE);
        if (is_adrift(pruner, *call)) {
            if (variable->is_indexed)
                map_put(pruner->arena, &is_stale, variable, variable);
        } else if (map_get(&pruner->lost, value)) {
            LLVMSetOperand(*call, DEBUG_VALUE_VALUE, LLVMGetUndef(LLVMTypeOf(value)));
        } else if (!LLVMIsUndef(value)) {
            map_put(pruner->arena, &has_value, variable, variable);
        }
    }
    vec_each(call, calls) {
        const DebugVariable *variable =
            is_about_variable(op_of(module, *call)) ? variable_of_op(module, *call) : NULL;
        variable = variable && variable->same_as ? variable->same_as : variable;
        if (is_adrift(pruner, *call) ||
            (variable && (!map_get(&has_value, variable) || map_get(&is_stale, variable))))
            LLVMInstructionEraseFromParent(*call);
    }
}

static void prune_function(Module *module, LLVMValueRef function, Stage stage) {
    Arena scratch = {0};
    Pruner pruner = {module, &scratch, stage, {&scratch}};
    ValueVec calls = {0}, waves = {0};
    run_llvm_pass(module, LLVM_PASS_REMOVE_UNREACHABLE, function);
    find_needed(&pruner, function);
    each_instruction_in(call, function) {
        if (is_debug_op(op_of(module, call))) {
            vec_push(&scratch, &calls, call);
            vec_push(&scratch, &pruner.wanted, call);
        } else if (op_is(op_of(module, call), FAMILY_WAVE | FAMILY_QUAD)) {
            vec_push(&scratch, &waves, call);
        }
    }
    find_lost(&pruner);
    prune_calls(&pruner, &calls);
    vec_each(wave, &waves) // nothing else would remove them
        if (map_get(&pruner.lost, *wave))
            replace_instruction(*wave, LLVMConstNull(LLVMTypeOf(*wave)));
    arena_free(&scratch);
    do
        remove_dead_code(module, function);
    while (bypass_dead_loops(module, function));
}

static void prune_variables(Module *module) {
    vec_each(entry, &module->interface.entries) {
        prune_function(module, entry->function, entry->stage);
        if (entry->patch_function)
            prune_function(module, entry->patch_function, entry->stage);
    }
}

const Pass prune_variables_pass = {"prune_variables", prune_variables, FORM_INLINED};
