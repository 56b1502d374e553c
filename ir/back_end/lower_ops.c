// Replaces operations by table, for the targets that end in one of LLVM's back ends.
#include "ir/back_end/lower_ops.h"

#include "ir/build.h"

void lower_ops(Module *module, const OpLowering *lowerings, size_t count) {
    for (size_t i = 0; i < count; i++) {
        ValueVec calls = calls_to(module, lowerings[i].op);
        vec_each(call, &calls) {
            position_before(module, *call);
            LLVMValueRef result = lowerings[i].lower(module, *call);
            replace_instruction(*call, LLVMTypeOf(*call) == module->void_type ? NULL : result);
        }
    }
}

void refuse_remaining_ops(Module *module, Op allowed, const char *advice) {
    for (Op op = OP_NONE + 1; op < OP_COUNT; op++) {
        ValueVec calls = calls_to(module, op);
        if (calls.count && op != OP_HANDLE && op != allowed)
            report_error_at(module, calls.items[0], "the operation '%s' %s", op_info(op)->name, advice);
    }
    ValueVec handles = calls_to(module, OP_HANDLE);
    vec_each(handle, &handles)
        if (!LLVMGetFirstUse(*handle))
            replace_instruction(*handle, NULL);
    each_function(function, module->llvm)
        if (op_of_function(module, function) != OP_NONE && !LLVMGetFirstUse(function))
            LLVMDeleteFunction(function);
}

EntryPoint *entry_around(Module *module, LLVMValueRef instruction) {
    return entry_of(module, LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction)));
}

// No launch has 2^31 work-items along an axis, and saying so keeps indices linear for the optimizer.
static LLVMValueRef multiply_add(Module *module, LLVMValueRef a, LLVMValueRef b, LLVMValueRef c) {
    LLVMValueRef product = LLVMBuildNSWMul(module->builder, a, b, "");
    LLVMValueRef sum = LLVMBuildNSWAdd(module->builder, product, c, "");
    if (LLVMIsAInstruction(sum))
        LLVMSetNUW(sum, true);
    return sum;
}

static LLVMValueRef launch_axis(Module *module, Op op, unsigned axis) {
    return build_component(module, build_nullary_op(module, op, vector_of(module->i32, 3)), axis);
}

LLVMValueRef derive_global_id(Module *module, LLVMValueRef call) {
    LLVMValueRef axes[3];
    for (unsigned axis = 0; axis < 3; axis++)
        axes[axis] =
            multiply_add(module, launch_axis(module, OP_GROUP_ID, axis),
                         launch_axis(module, OP_GROUP_SIZE, axis), launch_axis(module, OP_LOCAL_ID, axis));
    return build_vector(module, axes, component_count(LLVMTypeOf(call)));
}

LLVMValueRef derive_local_index(Module *module, LLVMValueRef call) {
    (void)call;
    LLVMValueRef index = launch_axis(module, OP_LOCAL_ID, 2);
    for (unsigned axis = 2; axis-- > 0;)
        index = multiply_add(module, index, launch_axis(module, OP_GROUP_SIZE, axis),
                             launch_axis(module, OP_LOCAL_ID, axis));
    return index;
}

LLVMValueRef drop_loop_pin(Module *module, LLVMValueRef call) {
    (void)module;
    return const_int(LLVMTypeOf(call), 1);
}

void require_compute_entries(Module *module, const char *who) {
    vec_each(entry, &module->interface.entries)
        if (entry->stage != STAGE_COMPUTE) {
            report_error(module->diagnostics, entry->location,
                         "%s takes only compute shaders and kernels, and '%s' is neither", who, entry->name);
            return;
        }
}
