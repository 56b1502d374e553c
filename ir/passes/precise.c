#include "ir/passes/precise.h"

#include "ir/build.h"
#include "ir/llvm_shim.h"
#include "ir/ops.h"

typedef struct Slice {
    Module *module;
    Map seen;
    Map writers; // for each variable, a ValueVec of what writes it
    ValueVec waiting;
} Slice;

static void reach(Slice *slice, LLVMValueRef value) {
    if (map_get(&slice->seen, value))
        return;
    map_put(slice->module->arena, &slice->seen, value, value);
    vec_push(slice->module->arena, &slice->waiting, value);
}

static void note_writer(Slice *slice, LLVMValueRef writer, LLVMValueRef pointer) {
    Arena *arena = slice->module->arena;
    LLVMValueRef variable = llvm_underlying_object(pointer);
    ValueVec *writers = map_get(&slice->writers, variable);
    if (!writers)
        map_put(arena, &slice->writers, variable, writers = arena_new(arena, ValueVec));
    vec_push(arena, writers, writer);
}

void settle_precise(Module *module) {
    Slice slice = {.module = module};
    each_function(function, module->llvm) {
        each_instruction_in(instruction, function) {
            if (LLVMIsAStoreInst(instruction))
                note_writer(&slice, instruction, LLVMGetOperand(instruction, 1));
            else if (LLVMIsAMemCpyInst(instruction))
                note_writer(&slice, instruction, LLVMGetOperand(instruction, 0));
        }
    }
    ValueVec markers = calls_to(module, OP_PRECISE);
    vec_each(marker, &markers)
        reach(&slice, *marker);
    while (slice.waiting.count) {
        LLVMValueRef value = vec_pop(&slice.waiting);
        const ValueVec *writers = map_get(&slice.writers, value);
        for (uint32_t i = 0; writers && i < writers->count; i++)
            reach(&slice, writers->items[i]);
        if (LLVMIsAInstruction(value) && LLVMCanValueUseFastMathFlags(value))
            llvm_replace_fast_math(value, LLVMFastMathNone);
        if (LLVMIsAInstruction(value) || LLVMIsAConstantExpr(value))
            for (int i = 0; i < LLVMGetNumOperands(value); i++)
                reach(&slice, LLVMGetOperand(value, i));
    }
    vec_each(marker, &markers)
        replace_instruction(*marker, op_operand(*marker, 0));
}
