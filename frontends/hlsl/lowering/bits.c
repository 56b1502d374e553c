// Lowers the intrinsics that count, pack and reinterpret bits.
#include "frontends/hlsl/lowering/lowering.h"

enum { BYTE_BITS = 8, WORD_BITS = 32, BYTE_MASK = 0xff };

LLVMValueRef lower_bit_cast(IntrinsicCall *call) {
    return LLVMBuildBitCast(call->e->builder, call->values[0], call->result, "");
}

LLVMValueRef lower_count_bits(IntrinsicCall *call) {
    LLVMValueRef count =
        build_intrinsic(call->module, "llvm.ctpop", LLVMTypeOf(call->values[0]), call->values[0]);
    return LLVMBuildIntCast2(call->e->builder, count, call->result, false, "");
}

LLVMValueRef lower_first_bit_high(IntrinsicCall *call) {
    return build_op(call->module, base_info[call->base].is_unsigned ? OP_FIRST_BIT_HIGH : OP_FIRST_BIT_SIGNED,
                    call->result, call->values[0]);
}

// Through pairs of words, so that a device needs no 64-bit integers.
LLVMValueRef lower_join_double(IntrinsicCall *call) {
    Module *module = call->module;
    LLVMValueRef doubles[MAX_COMPONENTS];
    for (unsigned i = 0; i < component_count(call->result); i++) {
        LLVMValueRef words[] = {build_component(module, call->values[0], i),
                                build_component(module, call->values[1], i)};
        doubles[i] =
            LLVMBuildBitCast(module->builder, build_vector(module, words, COUNT_OF(words)), module->f64, "");
    }
    return build_vector(module, doubles, component_count(call->result));
}

LLVMValueRef lower_split_double(IntrinsicCall *call) {
    Module *module = call->module;
    LLVMValueRef low[MAX_COMPONENTS], high[MAX_COMPONENTS];
    unsigned count = component_count(LLVMTypeOf(call->values[0]));
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef words = LLVMBuildBitCast(module->builder, build_component(module, call->values[0], i),
                                              LLVMVectorType(module->i32, 2), "");
        low[i] = build_component(module, words, 0);
        high[i] = build_component(module, words, 1);
    }
    call->values[1] = build_vector(module, low, count);
    call->values[2] = build_vector(module, high, count);
    return NULL;
}

LLVMValueRef lower_add_with_carry(IntrinsicCall *call) {
    Module *module = call->module;
    unsigned count = component_count(call->result);
    if (count % 2 || is_long_vector(call->expr->type))
        return refuse_call(call, "AddUint64 takes uint2 or uint4");
    LLVMValueRef sum = apply(call, TOKEN_PLUS, call->values[0], call->values[1]), words[MAX_COMPONENTS];
    for (unsigned i = 0; i < count; i += 2) {
        words[i] = build_component(module, sum, i);
        LLVMValueRef carries = apply(call, TOKEN_LESS, words[i], build_component(module, call->values[0], i));
        words[i + 1] = build_component(module, sum, i + 1);
        words[i + 1] =
            apply(call, TOKEN_PLUS, words[i + 1], convert_components(call->e, carries, BASE_BOOL, BASE_UINT));
    }
    return build_vector(module, words, count);
}

// Each sum compares the reference with the four bytes that start one byte further into the source.
LLVMValueRef lower_msad(IntrinsicCall *call) {
    Module *module = call->module;
    LLVMValueRef low = build_component(module, call->values[1], 0),
                 high = build_component(module, call->values[1], 1), sums[MAX_COMPONENTS];
    for (unsigned i = 0; i < MAX_COMPONENTS; i++) {
        LLVMValueRef window = low;
        if (i) {
            window = build_binary(module, LLVMLShr, low, const_i32(module, i * BYTE_BITS));
            window = build_binary(
                module, LLVMOr, window,
                build_binary(module, LLVMShl, high, const_i32(module, WORD_BITS - i * BYTE_BITS)));
        }
        sums[i] = build_op(module, OP_MSAD, module->i32, call->values[0], window,
                           build_component(module, call->values[2], i));
    }
    return build_vector(module, sums, MAX_COMPONENTS);
}

LLVMValueRef lower_unpack(IntrinsicCall *call) {
    Module *module = call->module;
    LLVMValueRef bytes[MAX_COMPONENTS];
    for (unsigned i = 0; i < MAX_COMPONENTS; i++) {
        LLVMValueRef top = build_binary(module, LLVMShl, call->values[0],
                                        const_i32(module, WORD_BITS - (i + 1) * BYTE_BITS));
        bytes[i] = build_binary(module, has_signed_base(call->expr->type) ? LLVMAShr : LLVMLShr, top,
                                const_i32(module, WORD_BITS - BYTE_BITS));
    }
    return LLVMBuildIntCast2(module->builder, build_vector(module, bytes, MAX_COMPONENTS), call->result,
                             false, "");
}

// The row's constant is the largest value that it clamps to, or 0.
LLVMValueRef lower_pack(IntrinsicCall *call) {
    Module *module = call->module;
    LLVMValueRef values = convert_components(call->e, call->values[0], call->base, BASE_INT), word = NULL;
    LLVMTypeRef type = LLVMTypeOf(values);
    if (call->row->constant) {
        values = build_intrinsic(module, "llvm.smax", type, values,
                                 const_int(type, (uint64_t)call->row->constant - BYTE_MASK));
        values = build_intrinsic(module, "llvm.smin", type, values, const_int(type, call->row->constant));
    }
    values = build_binary(module, LLVMAnd, values, const_int(type, BYTE_MASK));
    for (unsigned i = 0; i < MAX_COMPONENTS; i++) {
        LLVMValueRef byte = build_component(module, values, i);
        word = i ? build_binary(module, LLVMOr, word,
                                build_binary(module, LLVMShl, byte, const_i32(module, i * BYTE_BITS)))
                 : byte;
    }
    return word;
}
