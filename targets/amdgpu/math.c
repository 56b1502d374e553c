// The arithmetic that the hardware has an instruction for, and that which the back end lacks.
//
// link_missing_math
//     before:  %y = llvm.atan(%x)
//     after:   %y = call @_Z4atanf(%x)     from libclc
//
// lower_native_math
//     before:  %y = kiln.rsqrt(%x)
//     after:   %y = llvm.amdgcn.rsq(%x)
#include "ir/builtins/builtins.h"
#include "targets/amdgpu/lowering.h"

static const char *const MISSING_INTRINSICS[] = {"tan",   "asin", "acos", "atan",
                                                 "atan2", "sinh", "cosh", "tanh"};

static void link_missing_math(Module *module) {
    replace_intrinsics_with_libclc(module, MISSING_INTRINSICS, COUNT_OF(MISSING_INTRINSICS));
}

const Pass link_missing_math_pass = {"link_missing_math", link_missing_math};

bool is_amdgpu_math(Module *module, LLVMValueRef call) {
    Op op = op_of(module, call);
    return (op == OP_RSQRT && LLVMTypeOf(call) == module->f32) || op == OP_F32_TO_F16;
}

static LLVMValueRef lower_rsqrt(Module *module, LLVMValueRef call) {
    return build_amd(module, "rsq", module->f32, op_operand(call, 0));
}

static LLVMValueRef lower_to_half(Module *module, LLVMValueRef call) {
    unsigned count = component_count(LLVMTypeOf(call));
    LLVMValueRef *halves = arena_array(module->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef pair =
            build_amd(module, "cvt.pkrtz", vector_of(module->f16, 2),
                      build_component(module, op_operand(call, 0), i), const_float(module->f32, 0));
        halves[i] = LLVMBuildBitCast(module->builder, pair, module->i32, "");
    }
    return build_vector(module, halves, count);
}

static LLVMValueRef no_helper_lanes(Module *module, LLVMValueRef call) {
    (void)module;
    return const_int(LLVMTypeOf(call), 0);
}

// As the last to lower operations, it refuses those that are left.
static void lower_native_math(Module *module) {
    static const OpLowering LOWERINGS[] = {
        {OP_RSQRT, lower_rsqrt}, {OP_F32_TO_F16, lower_to_half}, {OP_IS_HELPER_LANE, no_helper_lanes}};
    lower_ops(module, LOWERINGS, COUNT_OF(LOWERINGS));
    refuse_remaining_ops(module, OP_NONE, "is not available on the AMDGPU target");
}

const Pass lower_native_math_pass = {"lower_native_math", lower_native_math, .is_chained = true};
