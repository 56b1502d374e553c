// The intrinsics that count, pack and reinterpret bits.
#include "frontends/hlsl/intrinsics/lowering.h"

enum { BYTE_BITS = 8, WORD_BITS = 32, BYTE_MASK = 0xff };

static LLVMValueRef lower_bit_cast(IntrinsicCall *call) {
    return LLVMBuildBitCast(call->e->builder, call->values[0], call->result, "");
}

static LLVMValueRef lower_count_bits(IntrinsicCall *call) {
    LLVMValueRef count =
        build_intrinsic(call->module, "llvm.ctpop", LLVMTypeOf(call->values[0]), call->values[0]);
    return LLVMBuildIntCast2(call->e->builder, count, call->result, false, "");
}

static LLVMValueRef lower_first_bit_high(IntrinsicCall *call) {
    return build_op(call->module, base_info[call->base].is_unsigned ? OP_FIRST_BIT_HIGH : OP_FIRST_BIT_SIGNED,
                    call->result, call->values[0]);
}

// Through pairs of words, so that a device needs no 64-bit integers.
static LLVMValueRef lower_join_double(IntrinsicCall *call) {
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

static LLVMValueRef lower_split_double(IntrinsicCall *call) {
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

static LLVMValueRef lower_add_with_carry(IntrinsicCall *call) {
    Module *module = call->module;
    unsigned count = component_count(call->result);
    if (count % 2)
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
static LLVMValueRef lower_msad(IntrinsicCall *call) {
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

static LLVMValueRef lower_unpack(IntrinsicCall *call) {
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
static LLVMValueRef lower_pack(IntrinsicCall *call) {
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

const Intrinsic bit_intrinsics[] = {
    {"asfloat", "floatN: T", lower_bit_cast, ELEMENTS_BITS32},
    {"asint", "intN: T", lower_bit_cast, ELEMENTS_BITS32},
    {"asuint", "uintN: T", lower_bit_cast, ELEMENTS_BITS32},
    {"asuint", "void: doubleN &uintN &uintN", lower_split_double},
    {"asdouble", "doubleN: uintN uintN", lower_join_double},
    {"asfloat16", "float16_tN: T", lower_bit_cast, ELEMENTS_BITS16},
    {"asint16", "int16_tN: T", lower_bit_cast, ELEMENTS_BITS16},
    {"asuint16", "uint16_tN: T", lower_bit_cast, ELEMENTS_BITS16},
    {"f16tof32", "floatN: uintN", lower_op, .op = OP_F16_TO_F32},
    {"f32tof16", "uintN: floatN", lower_op, .op = OP_F32_TO_F16},
    {"countbits", "uintN: T", lower_count_bits, ELEMENTS_INTEGERS},
    {"reversebits", "T: T", lower_llvm, ELEMENTS_INTEGERS, .llvm_name = "llvm.bitreverse"},
    {"firstbithigh", "uintN: T", lower_first_bit_high, ELEMENTS_INTEGERS},
    {"firstbitlow", "uintN: T", lower_op, ELEMENTS_INTEGERS, .op = OP_FIRST_BIT_LOW},
    {"AddUint64", "uintN: uintN uintN", lower_add_with_carry, .shapes = SHAPES_VECTORS},
    {"msad4", "uint4: uint uint2 uint4", lower_msad},
    {"dot4add_u8packed", "uint: uint uint uint", lower_op, .op = OP_DOT4_ADD_U8},
    {"dot4add_i8packed", "int: uint uint int", lower_op, .op = OP_DOT4_ADD_I8},
    {"dot2add", "float: half2 half2 float", lower_op, .op = OP_DOT2_ADD},
    {"unpack_s8s16", "int16_t4: int8_t4_packed", lower_unpack},
    {"unpack_u8u16", "uint16_t4: uint8_t4_packed", lower_unpack},
    {"unpack_s8s32", "int4: int8_t4_packed", lower_unpack},
    {"unpack_u8u32", "uint4: uint8_t4_packed", lower_unpack},
    {"pack_s8", "int8_t4_packed: T4", lower_pack, ELEMENTS_INTEGERS},
    {"pack_u8", "uint8_t4_packed: T4", lower_pack, ELEMENTS_INTEGERS},
    {"pack_clamp_s8", "int8_t4_packed: T4", lower_pack, ELEMENTS_INTEGERS, .constant = INT8_MAX},
    {"pack_clamp_u8", "uint8_t4_packed: T4", lower_pack, ELEMENTS_INTEGERS, .constant = UINT8_MAX},
    {0},
};
