// Expresses what remains of a shader's operations with OpenCL's built-in functions.
//
//     before:  %id = kiln.group_id().x
//     after:   %id = trunc (call @_Z12get_group_idj(0))
#include "targets/spirv_cl/ops_to_opencl.h"

#include "ir/back_end/lower_ops.h"
#include "ir/builtins/lowering.h"
#include "ir/builtins/printf.h"

#include <spirv/unified1/spirv.h>

static LLVMValueRef call_builtin(Module *module, const char *name, LLVMTypeRef result,
                                 LLVMValueRef argument) {
    return build_builtin_call(module, &(BuiltinName){name, {{"j", 1}}, argument != NULL}, result, &argument);
}

static LLVMValueRef lower_query(Module *module, LLVMValueRef call) {
    static const char *const NAMES[OP_COUNT] = {
        [OP_GROUP_ID] = "get_group_id",           [OP_LOCAL_ID] = "get_local_id",
        [OP_GROUP_SIZE] = "get_local_size",       [OP_GROUP_COUNT] = "get_num_groups",
        [OP_GLOBAL_OFFSET] = "get_global_offset",
    };
    LLVMValueRef axes[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        LLVMValueRef wide =
            call_builtin(module, NAMES[op_of(module, call)], module->i64, const_i32(module, axis));
        axes[axis] = LLVMBuildTrunc(module->builder, wide, module->i32, "");
    }
    return build_vector(module, axes, 3);
}

static LLVMValueRef lower_work_dim(Module *module, LLVMValueRef call) {
    return call_builtin(module, "get_work_dim", LLVMTypeOf(call), NULL);
}

static bool has_read_write_images(const EntryPoint *kernel) {
    vec_each(argument, &kernel->arguments)
        if (argument->kind == ARGUMENT_IMAGE && argument->is_readable && argument->is_writable)
            return true;
    return false;
}

// By the instructions' own names, whose operands the back end takes as they are.
static LLVMValueRef lower_barrier(Module *module, LLVMValueRef call) {
    uint32_t flags = op_constant(call, BARRIER_FLAGS),
             semantics = SpvMemorySemanticsSequentiallyConsistentMask;
    const EntryPoint *kernel = entry_around(module, call);
    if (flags & BARRIER_GROUP_MEMORY)
        semantics |= SpvMemorySemanticsWorkgroupMemoryMask;
    if (flags & (BARRIER_DEVICE_MEMORY | BARRIER_DEVICE_MEMORY_IN_GROUP))
        semantics |= SpvMemorySemanticsCrossWorkgroupMemoryMask |
                     (kernel && has_read_write_images(kernel) ? SpvMemorySemanticsImageMemoryMask : 0);
    SpvScope scope = flags & BARRIER_ALL_DEVICES     ? SpvScopeCrossDevice
                     : flags & BARRIER_DEVICE_MEMORY ? SpvScopeDevice
                                                     : SpvScopeWorkgroup;
    LLVMValueRef operands[] = {const_i32(module, SpvScopeWorkgroup), const_i32(module, scope),
                               const_i32(module, semantics)};
    bool syncs = flags & BARRIER_SYNC;
    BuiltinName name = {syncs ? "__spirv_ControlBarrier" : "__spirv_MemoryBarrier",
                        {{"i", 1}, {"i", 1}, {"i", 1}},
                        2 + syncs};
    return build_builtin_call(module, &name, module->void_type, operands + !syncs);
}

static const OpLowering LOWERINGS[] = {
    {OP_GLOBAL_ID, derive_global_id}, {OP_LOCAL_INDEX, derive_local_index}, {OP_GROUP_ID, lower_query},
    {OP_LOCAL_ID, lower_query},       {OP_GROUP_SIZE, lower_query},         {OP_GROUP_COUNT, lower_query},
    {OP_GLOBAL_OFFSET, lower_query},  {OP_WORK_DIM, lower_work_dim},        {OP_BARRIER, lower_barrier},
    {OP_LOOP_PIN, drop_loop_pin},
};

bool is_lowered_for_opencl(Module *module, LLVMValueRef call) {
    Op op = op_of(module, call);
    return op == OP_F16_TO_F32;
}

// With integers, so that a device needs no half type.
static void widen_halves(Module *module, Library *supplement) {
    ValueVec calls = calls_to(module, OP_F16_TO_F32);
    vec_each(call, &calls) {
        position_before(module, *call);
        replace_instruction(*call, call_for_each_component(module, supplement, "kiln_half_to_float", *call));
    }
}

static void ops_to_opencl(Module *module) {
    Library supplement = {LIBRARY_SUPPLEMENT};
    widen_halves(module, &supplement);
    library_link(module, &supplement);
    lower_ops(module, LOWERINGS, COUNT_OF(LOWERINGS));
    call_c_printf(module, SPACE_CONSTANT);
    refuse_remaining_ops(module, OP_NONE,
                         "has no counterpart in OpenCL; use Vulkan's SPIR-V (-t spirv, --on vulkan)");
}

const Pass ops_to_opencl_pass = {"ops_to_opencl", ops_to_opencl, FORM_KERNELS};
