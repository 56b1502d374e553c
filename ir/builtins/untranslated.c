// The built-ins that LLVM's SPIR-V back end does not know, in terms of those that it does.
#include "ir/builtins/lowering.h"

#include <spirv/unified1/spirv.h>

static LLVMValueRef lower_read_halves(BuiltinCall *call) {
    Module *module = call->module;
    call->name.base = "read_imagef";
    LLVMValueRef texel =
        build_builtin_call(module, &call->name, same_shape(call->type, module->f32), call->arguments.items);
    return LLVMBuildFPTrunc(module->builder, texel, call->type, "");
}

static LLVMValueRef lower_get_fence(BuiltinCall *call) {
    Module *module = call->module;
    LLVMValueRef pointer = call->arguments.items[0];
    unsigned space = original_space(pointer);
    if (space != SPACE_GENERIC)
        return const_i32(module, space == SPACE_LOCAL ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE);
    return const_i32(module, CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); // a fence for whichever it is
}

static LLVMValueRef lower_sub_group_barrier(BuiltinCall *call) {
    Module *module = call->module;
    enum { CLK_SCOPE_SUB_GROUP = 4 };
    bool reaches_further =
        call->arguments.count > 1 && call->arguments.items[1] != const_i32(module, CLK_SCOPE_SUB_GROUP);
    uint32_t flags = fenced_memory(call, BARRIER_DEVICE_MEMORY),
             semantics = SpvMemorySemanticsSequentiallyConsistentMask |
                         (flags & BARRIER_GROUP_MEMORY ? SpvMemorySemanticsWorkgroupMemoryMask : 0) |
                         (flags & BARRIER_DEVICE_MEMORY ? SpvMemorySemanticsCrossWorkgroupMemoryMask : 0);
    SpvScope scope = !reaches_further              ? SpvScopeSubgroup
                     : flags & BARRIER_ALL_DEVICES ? SpvScopeCrossDevice
                                                   : SpvScopeDevice;
    LLVMValueRef operands[] = {const_i32(module, SpvScopeSubgroup), const_i32(module, scope),
                               const_i32(module, semantics)};
    return build_builtin_call(module,
                              &(BuiltinName){"__spirv_ControlBarrier", {{"i", 1}, {"i", 1}, {"i", 1}}, 3},
                              module->void_type, operands);
}

const Builtin UNTRANSLATED_BUILTINS[] = {
    {"convert_half*", lower_convert_to_half, 1},
    {"convert_double*", lower_convert_to_double, 1},
    {"read_imageh", lower_read_halves, 2},
    {"get_fence", lower_get_fence, 1},
    {"sub_group_barrier", lower_sub_group_barrier, 1},
    {0},
};
