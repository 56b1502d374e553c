// Makes an entry point show the checker of `kiln run --check` all that it does to memory.
//
//     before:  %x = load %tile[%i];  barrier()
//     after:   %x = load checker.access(site, %tile[%i], 4);  checker.barrier(site); barrier()
#include "targets/cpu/check/instrument.h"

#include "ir/builtins/builtins.h"
#include "ir/passes/optimize/llvm_passes.h"
#include "ir/values.h"
#include "targets/cpu/group_function.h"

#include <string.h>

static bool takes_pointer(LLVMValueRef callee) {
    for (unsigned i = 0; i < LLVMCountParams(callee); i++)
        if (LLVMGetTypeKind(LLVMTypeOf(LLVMGetParam(callee, i))) == LLVMPointerTypeKind)
            return true;
    return false;
}

static bool picks_components(LLVMValueRef callee) {
    return strstr(name_of(callee), "shuffle") || strstr(name_of(callee), "select");
}

// Some of the built-in library's functions give a result through a pointer, or ignore a part of an operand.
static void inline_library_calls(Module *module, LLVMValueRef function) {
    for (bool has_inlined = true; has_inlined;) {
        ValueVec calls = {0};
        each_instruction_in(call, function)
            if (called_function(call) && !LLVMIsDeclaration(called_function(call)) &&
                (takes_pointer(called_function(call)) || picks_components(called_function(call))))
                vec_push(module->arena, &calls, call);
        has_inlined = false;
        vec_each(call, &calls)
            has_inlined |= llvm_inline_call(*call);
    }
    each_instruction_in(mark, function)
        if (marks_lifetime(mark))
            LLVMInstructionEraseFromParent(mark);
}

// A shader has no atomic load, so a loop around a compare-and-exchange must start from a plain read. That is
// no race, since the loop goes on if the value was stale.
static void find_guesses(Instrumenter *instrumenter) {
    Module *module = instrumenter->module;
    ValueVec waiting = {0};
    each_instruction_in(atomic, instrumenter->function) {
        Op op = op_of(module, atomic);
        LLVMValueRef comparand = LLVMIsAAtomicCmpXchgInst(atomic) ? LLVMGetOperand(atomic, 1)
                                 : op == OP_RAW_ATOMIC || op == OP_TEXTURE_ATOMIC
                                     ? op_operand(atomic, ATOMIC_COMPARAND)
                                     : NULL;
        if (comparand)
            vec_push(module->arena, &waiting, comparand);
    }
    while (waiting.count) {
        LLVMValueRef value = vec_pop(&waiting);
        if (map_get(&instrumenter->guesses, value))
            continue;
        map_put(module->arena, &instrumenter->guesses, value, value);
        bool only_moves = LLVMIsAPHINode(value) || LLVMIsASelectInst(value) || LLVMIsABitCastInst(value) ||
                          LLVMIsAExtractElementInst(value) || LLVMIsAInsertElementInst(value) ||
                          LLVMIsAExtractValueInst(value);
        for (int i = 0; only_moves && i < LLVMGetNumOperands(value); i++)
            vec_push(module->arena, &waiting, LLVMGetOperand(value, (unsigned)i));
    }
}

// NULL if it has no floats.
static LLVMValueRef has_nan(Module *module, LLVMValueRef value, LLVMValueRef found) {
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        for (unsigned i = 0; i < LLVMGetArrayLength2(type); i++)
            found = has_nan(module, LLVMBuildExtractValue(module->builder, value, i, ""), found);
    for (unsigned i = 0; is_float_type(type) && i < component_count(type); i++) {
        LLVMValueRef x = build_component(module, value, i),
                     is_nan = LLVMBuildFCmp(module->builder, LLVMRealUNO, x, x, "");
        found = found ? build_binary(module, LLVMOr, found, is_nan) : is_nan;
    }
    return found;
}

// NULL for what only moves a number.
static const char *arithmetic_name(Module *module, LLVMValueRef instruction) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMFAdd: return "an addition";
    case LLVMFSub: return "a subtraction";
    case LLVMFMul: return "a multiplication";
    case LLVMFDiv: return "a division";
    case LLVMFRem: return "a remainder";
    case LLVMCall: break;
    default: return NULL;
    }
    Op op = op_of(module, instruction);
    if (op == OP_NONE)
        return intrinsic_name(instruction) ? arena_printf(module->arena, "'%s'", intrinsic_name(instruction))
                                           : "a built-in function";
    return op_is(op, FAMILY_FLOAT_MATH) || op == OP_DOT2_ADD
               ? arena_printf(module->arena, "'%s'", op_info(op)->name)
               : NULL;
}

static void check_for_nan(Module *module, LLVMValueRef instruction) {
    const char *name = arithmetic_name(module, instruction);
    if (!name)
        return;
    if (LLVMCanValueUseFastMathFlags(instruction))
        llvm_replace_fast_math(instruction, LLVMGetFastMathFlags(instruction) &
                                                ~(LLVMFastMathNoNaNs | LLVMFastMathNoInfs));
    position_before(module, LLVMGetNextInstruction(instruction));
    LLVMValueRef is_made = has_nan(module, instruction, NULL), was_given = NULL;
    if (!is_made)
        return;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        was_given = has_nan(module, LLVMGetOperand(instruction, (unsigned)i), was_given);
    if (was_given)
        call_hook(module, HOOK_NAN, add_site(module, instruction, (Site){.text = name}),
                  build_binary(module, LLVMAnd, is_made, LLVMBuildNot(module->builder, was_given, "")));
}

static void check_barrier(Instrumenter *instrumenter, LLVMValueRef barrier) {
    Module *module = instrumenter->module;
    LLVMValueRef site = add_site(module, barrier, (Site){.flags = op_constant(barrier, BARRIER_FLAGS)});
    if (LLVMGetMetadata(barrier, LLVMGetMDKindIDInContext(module->context, ENDS_SUB_GROUP_BARRIER,
                                                          strlen(ENDS_SUB_GROUP_BARRIER))))
        call_hook(module, HOOK_WAVE_BARRIER, site, build_nullary_op(module, OP_WAVE_LANE_COUNT, module->i32));
    else
        call_hook(module, HOOK_BARRIER, site, build_rounds(instrumenter, barrier));
}

static void check_instruction(Instrumenter *instrumenter, LLVMValueRef instruction) {
    Module *module = instrumenter->module;
    if (check_memory_access(instrumenter, instruction))
        return;
    follow_origins(instrumenter, instruction);
    position_before(module, instruction);
    Op op = op_of(module, instruction);
    if (op == OP_BARRIER)
        check_barrier(instrumenter, instruction);
    else if (op != OP_NONE)
        check_resource_use(module, instruction, map_get(&instrumenter->guesses, instruction));
    if (module->options->checks_nan)
        check_for_nan(module, instruction);
}

static void check_entry(Module *module, const EntryPoint *entry) {
    Instrumenter instrumenter = {module, entry->function};
    inline_library_calls(module, entry->function);
    run_llvm_pass(module, LLVM_PASS_REMOVE_UNREACHABLE, entry->function);
    separate_allocas(module, LLVMGetEntryBasicBlock(entry->function));
    find_declarations(&instrumenter);
    split_swizzled_loads(module, entry->function);
    each_instruction_in(instruction, entry->function)
        if (LLVMIsAExtractElementInst(instruction) || LLVMIsAInsertElementInst(instruction))
            check_vector_index(&instrumenter, instruction);
    find_unwritten_values(&instrumenter, promote_watched_variables(&instrumenter));
    if (began_as_shaders(module))
        find_guesses(&instrumenter);
    const Cfg cfg = cfg_build(module->arena, entry->function);
    instrumenter.cfg = &cfg;
    ValueVec instructions = {0};
    vec_each(node, &cfg.nodes)
        each_instruction(instruction, (*node)->block)
            vec_push(module->arena, &instructions, instruction);
    declare_objects(&instrumenter, entry);
    vec_each(instruction, &instructions)
        check_instruction(&instrumenter, *instruction);
    close_origin_phis(&instrumenter);
}

static void check_code(Module *module) {
    check_plan_of(module);
    vec_each(entry, &module->interface.entries)
        check_entry(module, entry);
}

const Pass check_code_pass = {"check_code", check_code, FORM_DIRECT_HANDLES | FORM_BUFFERS_BY_ADDRESS};
