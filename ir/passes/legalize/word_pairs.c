#include "ir/passes/legalize/word_pairs.h"

#include "ir/build.h"

enum { WORD_BITS = 32 };

static LLVMValueRef like(LLVMValueRef shape, uint32_t constant) {
    return const_int(LLVMTypeOf(shape), constant);
}

static LLVMValueRef simplified(LLVMValueRef value) {
    LLVMValueRef simpler = LLVMIsAInstruction(value) ? llvm_simplify(value) : NULL;
    return simpler ? simpler : value;
}

static LLVMValueRef apply(Module *module, LLVMOpcode opcode, LLVMValueRef a, LLVMValueRef b) {
    return simplified(build_binary(module, opcode, a, b));
}

static LLVMValueRef compare(Module *module, LLVMIntPredicate predicate, LLVMValueRef a, LLVMValueRef b) {
    return simplified(LLVMBuildICmp(module->builder, predicate, a, b, ""));
}

static LLVMValueRef choose(Module *module, LLVMValueRef condition, LLVMValueRef chosen, LLVMValueRef other) {
    return simplified(LLVMBuildSelect(module->builder, condition, chosen, other, ""));
}

WordPair pair_select(Module *module, LLVMValueRef condition, WordPair chosen, WordPair other) {
    return (WordPair){choose(module, condition, chosen.low, other.low),
                      choose(module, condition, chosen.high, other.high)};
}

LLVMValueRef pair_compare(Module *module, LLVMIntPredicate predicate, WordPair left, WordPair right) {
    LLVMIntPredicate of_low = predicate >= LLVMIntSGT ? predicate - LLVMIntSGT + LLVMIntUGT : predicate;
    LLVMValueRef by_low = compare(module, of_low, left.low, right.low),
                 by_high = compare(module, predicate, left.high, right.high);
    if (predicate == LLVMIntEQ || predicate == LLVMIntNE)
        return apply(module, predicate == LLVMIntEQ ? LLVMAnd : LLVMOr, by_low, by_high);
    return choose(module, compare(module, LLVMIntEQ, left.high, right.high), by_low, by_high);
}

static WordPair add_or_subtract(Module *module, LLVMOpcode opcode, WordPair left, WordPair right) {
    LLVMValueRef low = apply(module, opcode, left.low, right.low);
    LLVMValueRef carries = compare(module, LLVMIntULT, opcode == LLVMAdd ? low : left.low, right.low),
                 carry = LLVMBuildZExt(module->builder, carries, LLVMTypeOf(low), "");
    return (WordPair){low, apply(module, opcode, apply(module, opcode, left.high, right.high), carry)};
}

static WordPair multiply(Module *module, WordPair left, WordPair right) {
    LLVMValueRef high = build_op(module, OP_UMUL_HIGH, LLVMTypeOf(left.low), left.low, right.low);
    high = apply(module, LLVMAdd, high, apply(module, LLVMMul, left.low, right.high));
    high = apply(module, LLVMAdd, high, apply(module, LLVMMul, left.high, right.low));
    return (WordPair){apply(module, LLVMMul, left.low, right.low), high};
}

// Bits leave the word `from` and enter the word `to`.
static WordPair shift(Module *module, LLVMOpcode opcode, WordPair value, LLVMValueRef count) {
    bool goes_left = opcode == LLVMShl;
    LLVMOpcode forward = goes_left ? LLVMShl : LLVMLShr, backward = goes_left ? LLVMLShr : LLVMShl;
    LLVMValueRef from = goes_left ? value.low : value.high, to = goes_left ? value.high : value.low,
                 last = like(count, WORD_BITS - 1), within = apply(module, LLVMAnd, count, last), crossing;
    if (LLVMIsAConstantInt(within) && !LLVMIsNull(within))
        crossing = apply(module, backward, from, apply(module, LLVMSub, like(count, WORD_BITS), within));
    else // in two steps, since none may be by a whole word
        crossing = apply(module, backward, apply(module, backward, from, like(count, 1)),
                         apply(module, LLVMXor, within, last));
    LLVMValueRef moved = apply(module, opcode, from, within),
                 joined = apply(module, LLVMOr, apply(module, forward, to, within), crossing),
                 filling = opcode == LLVMAShr ? apply(module, LLVMAShr, from, last) : like(count, 0),
                 is_far = compare(module, LLVMIntUGT, count, last);
    from = choose(module, is_far, filling, moved);
    to = choose(module, is_far, moved, joined);
    return goes_left ? (WordPair){from, to} : (WordPair){to, from};
}

static WordPair divide(Module *module, LLVMOpcode opcode, WordPair left, WordPair right) {
    LLVMValueRef zero = like(left.low, 0);
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem,
         wants_rest = opcode == LLVMURem || opcode == LLVMSRem;
    uint64_t divisor =
        LLVMIsAConstantInt(right.low) && LLVMIsNull(right.high) ? LLVMConstIntGetZExtValue(right.low) : 0;
    if (!is_signed && divisor && !(divisor & (divisor - 1)))
        return wants_rest
                   ? (WordPair){apply(module, LLVMAnd, left.low, like(zero, (uint32_t)divisor - 1)), zero}
                   : shift(module, LLVMLShr, left, like(zero, (uint32_t)__builtin_ctzll(divisor)));
    if (!LLVMIsNull(left.high) || (is_signed && !LLVMIsNull(right.high)))
        return (WordPair){0};
    LLVMValueRef is_larger = compare(module, LLVMIntNE, right.high, zero);
    LLVMValueRef result = apply(module, wants_rest ? LLVMURem : LLVMUDiv, left.low,
                                choose(module, is_larger, like(zero, 1), right.low));
    return (WordPair){choose(module, is_larger, wants_rest ? left.low : zero, result), zero};
}

WordPair pair_binary(Module *module, LLVMOpcode opcode, WordPair left, WordPair right) {
    switch (opcode) {
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
        return (WordPair){apply(module, opcode, left.low, right.low),
                          apply(module, opcode, left.high, right.high)};
    case LLVMAdd:
    case LLVMSub: return add_or_subtract(module, opcode, left, right);
    case LLVMMul: return multiply(module, left, right);
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr: return shift(module, opcode, left, right.low);
    default: return divide(module, opcode, left, right);
    }
}
