// Finds how much of a value the code goes on to use. Reading the rest is no race, and no use of unwritten
// memory.
#include "targets/cpu/check/instrument.h"

#include "ir/values.h"

enum { MOST_STEPS = 6, MOST_BITS = 64, WIDEST_VECTOR = 16 };

static uint64_t used_bits(LLVMValueRef value, unsigned steps);

static uint64_t bits_used_by(LLVMValueRef user, unsigned steps) {
    LLVMOpcode opcode = opcode_of(user);
    if (opcode == LLVMTrunc || opcode == LLVMZExt || opcode == LLVMOr || opcode == LLVMXor)
        return used_bits(user, steps);
    if (opcode != LLVMAnd && opcode != LLVMShl && opcode != LLVMLShr && opcode != LLVMAShr)
        return UINT64_MAX;
    LLVMValueRef other = LLVMGetOperand(user, opcode != LLVMAnd || !LLVMIsConstant(LLVMGetOperand(user, 0)));
    if (!LLVMIsAConstantInt(other))
        return UINT64_MAX;
    uint64_t number = LLVMConstIntGetZExtValue(other), used = used_bits(user, steps);
    unsigned width = component_bits(LLVMTypeOf(user));
    if (opcode == LLVMAnd)
        return used & number;
    if (!number || number >= width)
        return used;
    bool uses_sign = opcode == LLVMAShr && used >> (width - number);
    return opcode == LLVMShl ? used >> number : used << number | (uint64_t)uses_sign << (width - 1);
}

static bool is_word(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && component_bits(type) <= MOST_BITS;
}

static uint64_t used_bits(LLVMValueRef value, unsigned steps) {
    if (!is_word(LLVMTypeOf(value)))
        return UINT64_MAX;
    uint64_t all = UINT64_MAX >> (MOST_BITS - component_bits(LLVMTypeOf(value))), used = steps ? 0 : all;
    each_use(use, value)
        if (used != all)
            used |= bits_used_by(LLVMGetUser(use), steps - 1) & all;
    return used;
}

void keep_used_bytes(LLVMValueRef load, ScalarBytes *bytes) {
    uint64_t used = is_word(LLVMTypeOf(load)) ? used_bits(load, MOST_STEPS) : 0;
    if (!used)
        return;
    bytes->offset = (uint32_t)__builtin_ctzll(used) / 8;
    bytes->size = (uint32_t)(MOST_BITS - 1 - __builtin_clzll(used)) / 8 + 1 - bytes->offset;
}

// A bit for each component, if only swizzles take the vector; otherwise 0.
static uint32_t swizzled_components(LLVMValueRef vector) {
    unsigned width = component_count(LLVMTypeOf(vector));
    uint32_t used = 0;
    each_use(use, vector) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAExtractElementInst(user) && LLVMIsAConstantInt(LLVMGetOperand(user, 1))) {
            used |= 1U << LLVMConstIntGetZExtValue(LLVMGetOperand(user, 1)) % width;
            continue;
        }
        if (!LLVMIsAShuffleVectorInst(user) || !LLVMIsUndef(LLVMGetOperand(user, 1)))
            return 0;
        for (unsigned i = 0; i < LLVMGetNumMaskElements(user); i++)
            if (LLVMGetMaskValue(user, i) >= 0)
                used |= 1U << (unsigned)LLVMGetMaskValue(user, i) % width;
    }
    return used;
}

static LLVMValueRef load_component(Module *module, LLVMValueRef whole, LLVMValueRef index) {
    LLVMTypeRef type = LLVMTypeOf(whole);
    LLVMValueRef address = LLVMBuildGEP2(module->builder, type, LLVMGetOperand(whole, 0),
                                         VALUE_LIST(const_i32(module, 0), index), "");
    LLVMValueRef load = LLVMBuildLoad2(module->builder, component_type(type), address, "");
    // The first component still shows whether the vector is aligned.
    if (LLVMIsNull(index) || LLVMGetAlignment(whole) < LLVMGetAlignment(load))
        LLVMSetAlignment(load, LLVMGetAlignment(whole));
    return load;
}

static void split_load(Module *module, LLVMValueRef load) {
    unsigned width = component_count(LLVMTypeOf(load));
    LLVMUseRef use = LLVMGetFirstUse(load);
    LLVMValueRef parts = LLVMConstNull(LLVMTypeOf(load)), user = use ? LLVMGetUser(use) : NULL;
    uint32_t used = swizzled_components(load);
    position_before(module, load);
    for (unsigned i = 0; used != (1U << width) - 1 && i < width; i++)
        if (used >> i & 1)
            parts = LLVMBuildInsertElement(module->builder, parts,
                                           load_component(module, load, const_i32(module, i)),
                                           const_i32(module, i), "");
    if (!used && LLVMIsAExtractElementInst(user) && !LLVMGetNextUse(use) &&
        LLVMGetNextInstruction(load) == user) {
        LLVMValueRef index = LLVMGetOperand(user, 1);
        parts = build_splat(module, load_component(module, load, index), width);
    }
    if (!LLVMIsConstant(parts))
        replace_instruction(load, parts);
}

void split_swizzled_loads(Module *module, LLVMValueRef function) {
    each_instruction_in(load, function) {
        if (!LLVMIsALoadInst(load) || !is_vector_type(LLVMTypeOf(load)) ||
            component_count(LLVMTypeOf(load)) > WIDEST_VECTOR || component_bits(LLVMTypeOf(load)) % 8)
            continue;
        unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(LLVMGetOperand(load, 0)));
        if (space != SPACE_PRIVATE && space != SPACE_CONSTANT)
            split_load(module, load);
    }
}
