// The dot products of four bytes, from cl_khr_integer_dot_product. All targets use these.
#include "ir/builtins/lowering.h"

enum { BYTES = 4 };

static LLVMValueRef byte_of(Module *module, LLVMValueRef word, unsigned index, bool is_signed) {
    LLVMValueRef at_top = build_binary(module, LLVMShl, word, const_i32(module, 8 * (BYTES - 1 - index)));
    return build_binary(module, is_signed ? LLVMAShr : LLVMLShr, at_top, const_i32(module, 8 * (BYTES - 1)));
}

// The products' own sum cannot overflow, so only the accumulator saturates.
static LLVMValueRef build_dot(BuiltinCall *call, bool left_is_signed, bool right_is_signed) {
    Module *module = call->module;
    LLVMValueRef left = LLVMBuildBitCast(module->builder, call->arguments.items[0], module->i32, ""),
                 right = LLVMBuildBitCast(module->builder, call->arguments.items[1], module->i32, ""),
                 sum = const_i32(module, 0);
    if (left_is_signed == right_is_signed && !module->target->has_opencl_builtins)
        sum =
            build_op(module, left_is_signed ? OP_DOT4_ADD_I8 : OP_DOT4_ADD_U8, module->i32, left, right, sum);
    else
        for (unsigned i = 0; i < BYTES; i++) {
            LLVMValueRef factor = byte_of(module, left, i, left_is_signed);
            sum = build_binary(
                module, LLVMAdd, sum,
                build_binary(module, LLVMMul, factor, byte_of(module, right, i, right_is_signed)));
        }
    if (call->arguments.count == 2)
        return sum;
    return build_intrinsic(module, left_is_signed || right_is_signed ? "llvm.sadd.sat" : "llvm.uadd.sat",
                           module->i32, sum, call->arguments.items[2]);
}

static LLVMValueRef lower_vector_dot(BuiltinCall *call) {
    if (LLVMTypeOf(call->arguments.items[0]) != vector_of(call->module->i8, BYTES))
        return NULL;
    return build_dot(call, is_mangled_signed(call->name.parameters[0]),
                     is_mangled_signed(call->name.parameters[1]));
}

// The suffix is as "su_int".
static LLVMValueRef lower_packed_dot(BuiltinCall *call) {
    return call->suffix[0] ? build_dot(call, call->suffix[0] == 's', call->suffix[1] == 's') : NULL;
}

const Builtin INTEGER_DOT_BUILTINS[] = {
    {"dot", lower_vector_dot, 2},
    {"dot_acc_sat", lower_vector_dot, 3},
    {"dot_4x8packed_*", lower_packed_dot, 2},
    {"dot_acc_sat_4x8packed_*", lower_packed_dot, 3},
    {0},
};
