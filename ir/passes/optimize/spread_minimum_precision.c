// Gives minimum precision to the phis and moves between marked instructions, so that a loop does not
// convert to 32 bits and back in each round.
//
//     before:  %sum = phi [0.0, %entry], [%next, %loop]         %next = fadd %sum, %x  !min16float
//     after:   %sum = phi ...                      !min16float
#include "ir/build.h"
#include "ir/minimum_precision.h"
#include "ir/passes/passes.h"

// Forward, a move is marked if all that it takes has 16 bits. Backward, if all its users keep only 16.
typedef struct Spread {
    Module *module;
    Scalar scalar;
    bool is_forward;
    Map assumed; // the moves whose mark may still have to go
} Spread;

static bool is_move(LLVMValueRef value) {
    return LLVMIsAPHINode(value) || LLVMIsASelectInst(value) || LLVMIsAShuffleVectorInst(value) ||
           LLVMIsAInsertElementInst(value) || LLVMIsAExtractElementInst(value);
}

static bool is_cut_use(Module *module, LLVMUseRef use) {
    LLVMValueRef user = LLVMGetUser(use);
    unsigned index = 0;
    while (!LLVMIsAPHINode(user) && LLVMGetOperandUse(user, index) != use)
        index++;
    return is_cut_operand(module, user, index);
}

// A use that keeps all 32 bits gives NULL.
static ValueVec neighbours_of(Module *module, LLVMValueRef instruction, bool wants_users) {
    ValueVec found = {0};
    if (wants_users)
        each_use(use, instruction)
            vec_push(module->arena, &found, is_cut_use(module, use) ? LLVMGetUser(use) : NULL);
    for (int i = 0; !wants_users && i < LLVMGetNumOperands(instruction); i++)
        if (is_cut_operand(module, instruction, i))
            vec_push(module->arena, &found, LLVMGetOperand(instruction, i));
    return found;
}

static bool survives_cutting(const Spread *spread, LLVMValueRef constant) {
    LLVMBuilderRef builder = spread->module->builder;
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (LLVMIsUndef(constant) || spread->scalar != SCALAR_MIN16_FLOAT)
        return LLVMIsUndef(constant) || LLVMIsNull(constant);
    LLVMValueRef cut = LLVMBuildFPTrunc(builder, constant, same_shape(type, spread->module->f16), "");
    return LLVMBuildFPExt(builder, cut, type, "") == constant;
}

static bool is_supported(const Spread *spread, LLVMValueRef move) {
    const ValueVec sources = neighbours_of(spread->module, move, !spread->is_forward);
    vec_each(source, &sources) {
        bool is_number = *source && LLVMIsConstant(*source) && !LLVMIsAConstantExpr(*source);
        if (is_number ? !survives_cutting(spread, *source)
                      : !*source || minimum_of(*source) != spread->scalar)
            return false;
    }
    return true;
}

// Assumes the best of every move in reach, since the phis of a loop support each other, and then retracts.
static void spread_from(Spread *spread, ValueVec *marked) {
    Module *module = spread->module;
    ValueVec doubtful = {0};
    for (uint32_t i = 0; i < marked->count; i++) {
        if (minimum_of(marked->items[i]) != spread->scalar)
            continue;
        const ValueVec reached = neighbours_of(module, marked->items[i], spread->is_forward);
        vec_each(move, &reached) {
            if (!*move || !is_move(*move) || minimum_of(*move) ||
                !holds_minimum(module, LLVMTypeOf(*move), spread->scalar))
                continue;
            set_minimum(*move, spread->scalar);
            map_put(module->arena, &spread->assumed, *move, *move);
            vec_push(module->arena, marked, *move);
            vec_push(module->arena, &doubtful, *move);
        }
    }
    while (doubtful.count) {
        LLVMValueRef move = vec_pop(&doubtful);
        if (!minimum_of(move) || is_supported(spread, move))
            continue;
        set_minimum(move, SCALAR_VOID);
        const ValueVec dependent = neighbours_of(module, move, spread->is_forward);
        vec_each(other, &dependent)
            if (*other && map_get(&spread->assumed, *other))
                vec_push(module->arena, &doubtful, *other);
    }
}

static void spread_minimum_precision(Module *module) {
    ValueVec marked = {0};
    each_function(function, module->llvm)
        each_instruction_in(instruction, function)
            if (minimum_of(instruction))
                vec_push(module->arena, &marked, instruction);
    for (Scalar scalar = 0; marked.count && scalar < SCALAR_COUNT; scalar++) {
        if (!scalar_is_minimal(scalar))
            continue;
        spread_from(&(Spread){module, scalar, .is_forward = true}, &marked);
        spread_from(&(Spread){module, scalar, .is_forward = false}, &marked);
    }
}

const Pass spread_minimum_precision_pass = {"spread_minimum_precision", spread_minimum_precision};
