// A handle that a linked function passes becomes an element of a heap of its own, so that resolve_handles can
// follow it. Its index is a number by which the translator knows the handle again.
//
//     before:  kiln.passed_handle(3, kiln.buffer_load(%parameter))
//     after:   kiln.handle(3, i32 kiln.buffer_load(%parameter))
#include "ir/build.h"
#include "ir/ops.h"
#include "targets/dxil/passes.h"

// It stands for the handles of which nothing has said yet what they are. They can only be passed on.
static uint32_t add_unknown_resource(Module *module) {
    Resource *resource = interface_add_resource(module->arena, &module->interface, "", RESOURCE_PARAMETER);
    resource->type = data_vector(module->arena, SCALAR_HANDLE, 1);
    resource->is_passed = true;
    resource->array_length = UNBOUNDED;
    return module->interface.resources.count - 1;
}

static void number_load(Module *module, LLVMValueRef load, uint32_t unknown) {
    ValueVec operands = {0};
    for (unsigned i = 0; i < op_operand_count(load); i++)
        vec_push(module->arena, &operands, op_operand(load, i));
    position_before(module, load);
    LLVMValueRef number = build_op_array(module, OP_BUFFER_LOAD, module->i32, operands.items, operands.count);
    replace_instruction(load, build_handle(module, unknown, number));
}

static LLVMValueRef described(Module *module, LLVMValueRef call, uint32_t unknown) {
    LLVMBuilderRef builder = module->builder;
    LLVMValueRef handle = op_operand(call, PASSED_HANDLE_HANDLE);
    uint32_t resource = op_constant(call, HANDLE_RESOURCE);
    if (op_of(module, handle) == OP_HANDLE)
        return op_constant(handle, HANDLE_RESOURCE) == unknown
                   ? build_handle(module, resource, op_operand(handle, HANDLE_INDEX))
                   : handle;
    // As an integer, a handle is its index above its resource.
    LLVMValueRef both = LLVMBuildPtrToInt(builder, handle, module->i64, "");
    LLVMValueRef index = LLVMBuildTrunc(builder, LLVMBuildLShr(builder, both, const_int(module->i64, 32), ""),
                                        module->i32, "");
    LLVMValueRef is_unknown = LLVMBuildICmp(
        builder, LLVMIntEQ, LLVMBuildTrunc(builder, both, module->i32, ""), const_i32(module, unknown), "");
    return LLVMBuildSelect(builder, is_unknown, build_handle(module, resource, index), handle, "");
}

static void number_passed_handles(Module *module) {
    ValueVec loads = calls_to(module, OP_BUFFER_LOAD), calls = calls_to(module, OP_PASSED_HANDLE);
    ValueVec stores = calls_to(module, OP_BUFFER_STORE);
    uint32_t unknown = UNSET;
    vec_each(store, &stores) // of what a function is yet to set
        if (op_operand(*store, STORE_VALUE) == LLVMGetUndef(module->handle_type) ||
            op_operand(*store, STORE_VALUE) == LLVMGetPoison(module->handle_type))
            LLVMInstructionEraseFromParent(*store);
    vec_each(load, &loads) {
        if (LLVMTypeOf(*load) != module->handle_type)
            continue;
        unknown = unknown == UNSET ? add_unknown_resource(module) : unknown;
        number_load(module, *load, unknown);
    }
    vec_each(call, &calls) {
        position_before(module, *call);
        LLVMValueRef handle = op_operand(*call, PASSED_HANDLE_HANDLE);
        replace_instruction(*call, unknown == UNSET ? handle : described(module, *call, unknown));
        if (op_of(module, handle) == OP_HANDLE && !LLVMGetFirstUse(handle))
            LLVMInstructionEraseFromParent(handle);
    }
}

const Pass number_passed_handles_pass = {"number_passed_handles", number_passed_handles, FORM_INLINED};
