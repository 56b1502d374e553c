// The built-ins that tell a work-item where it is, and those that its group runs together.
#include "ir/builtins/lowering.h"

enum { LARGEST_GROUP = 1024 };

static LLVMValueRef launch_component(Module *module, Op op, unsigned axis) {
    return build_component(module, build_nullary_op(module, op, vector_of(module->i32, 3)), axis);
}

static LLVMValueRef global_size(Module *module, unsigned axis) {
    return LLVMBuildNUWMul(module->builder, launch_component(module, OP_GROUP_SIZE, axis),
                           launch_component(module, OP_GROUP_COUNT, axis), "");
}

// OP_NONE stands for the global size, which has no operation.
static LLVMValueRef query_axis(Module *module, Op op, unsigned axis) {
    if (op == OP_NONE)
        return global_size(module, axis);
    LLVMValueRef value = launch_component(module, op, axis);
    if (op == OP_GLOBAL_ID)
        return LLVMBuildNUWAdd(module->builder, value, launch_component(module, OP_GLOBAL_OFFSET, axis), "");
    return value;
}

static LLVMValueRef widen(BuiltinCall *call, LLVMValueRef value) {
    return LLVMBuildZExt(call->module->builder, value, call->type, "");
}

static LLVMValueRef lower_query(BuiltinCall *call) {
    Module *module = call->module;
    Op op = (Op)call->row->number;
    LLVMValueRef dimension = call->arguments.items[0];
    LLVMValueRef result = const_i32(module, op == OP_NONE || op == OP_GROUP_SIZE || op == OP_GROUP_COUNT);
    for (unsigned axis = 0; axis < 3; axis++) {
        if (dimension == const_i32(module, axis))
            return widen(call, query_axis(module, op, axis));
        if (!LLVMIsAConstantInt(dimension)) {
            LLVMValueRef is_axis =
                LLVMBuildICmp(module->builder, LLVMIntEQ, dimension, const_i32(module, axis), "");
            result = LLVMBuildSelect(module->builder, is_axis, query_axis(module, op, axis), result, "");
        }
    }
    return widen(call, result);
}

static LLVMValueRef lower_scalar_query(BuiltinCall *call) {
    return widen(call, build_nullary_op(call->module, (Op)call->row->number, call->module->i32));
}

static LLVMValueRef lower_global_linear_id(BuiltinCall *call) {
    Module *module = call->module;
    LLVMValueRef id = widen(call, launch_component(module, OP_GLOBAL_ID, 2));
    for (unsigned axis = 2; axis-- > 0;) {
        id = build_binary(module, LLVMMul, id, widen(call, global_size(module, axis)));
        id = build_binary(module, LLVMAdd, id, widen(call, launch_component(module, OP_GLOBAL_ID, axis)));
    }
    return id;
}

LLVMValueRef build_items_in_group(Module *module) {
    LLVMValueRef count = launch_component(module, OP_GROUP_SIZE, 0);
    for (unsigned axis = 1; axis < 3; axis++)
        count = build_binary(module, LLVMMul, count, launch_component(module, OP_GROUP_SIZE, axis));
    return count;
}

LLVMValueRef build_barrier(Module *module, uint32_t flags) {
    return build_op(module, OP_BARRIER, NULL, const_i32(module, flags));
}

uint32_t fenced_memory(BuiltinCall *call, uint32_t global_flag) {
    LLVMValueRef given = call->arguments.items[0];
    uint64_t flags = LLVMIsAConstantInt(given) ? LLVMConstIntGetZExtValue(given) : UINT64_MAX;
    return (flags & (CLK_GLOBAL_MEM_FENCE | CLK_IMAGE_MEM_FENCE) ? global_flag | scope_beyond_device(call)
                                                                 : 0) |
           (flags & CLK_LOCAL_MEM_FENCE || flags == 0 ? BARRIER_GROUP_MEMORY : 0);
}

static LLVMValueRef lower_barrier(BuiltinCall *call) {
    bool has_scope = call->arguments.count > 1;
    if (call->module->target->has_opencl_builtins && !has_scope &&
        LLVMIsAConstantInt(call->arguments.items[0]))
        return NULL; // LLVM's back end gets this form right
    return build_barrier(call->module,
                         BARRIER_SYNC | fenced_memory(call, has_scope ? BARRIER_DEVICE_MEMORY
                                                                      : BARRIER_DEVICE_MEMORY_IN_GROUP));
}

static LLVMValueRef lower_fence(BuiltinCall *call) {
    return build_barrier(call->module, fenced_memory(call, BARRIER_DEVICE_MEMORY));
}

// A local array with an element for each work-item, shared by the collectives on that type.
static LLVMValueRef collective_scratch(BuiltinCall *call) {
    Module *module = call->module;
    const char *name = arena_printf(module->arena, "collective.%s", call->name.parameters[0].scalar);
    LLVMValueRef scratch = LLVMGetNamedGlobal(module->llvm, name);
    if (scratch)
        return scratch;
    uint32_t length = 0;
    vec_each(entry, &module->interface.entries) {
        const uint32_t *size = entry->group_size[0] ? entry->group_size : module->options->local_size;
        uint32_t items = size[0] ? size[0] * size[1] * size[2] : LARGEST_GROUP;
        length = items > length ? items : length;
    }
    LLVMTypeRef type = LLVMArrayType2(call->type, length);
    scratch = LLVMAddGlobalInAddressSpace(module->llvm, type, name, SPACE_LOCAL);
    LLVMSetLinkage(scratch, LLVMInternalLinkage);
    LLVMSetInitializer(scratch, LLVMGetUndef(type));
    LLVMSetAlignment(scratch, (unsigned)type_size(module, call->type));
    return scratch;
}

// The supplement has kiln_NAME_TYPE(scratch, value), and for a broadcast three more coordinates.
static LLVMValueRef lower_collective(BuiltinCall *call) {
    Module *module = call->module;
    const char *symbol =
        arena_printf(module->arena, "kiln_%s_%s", call->suffix, call->name.parameters[0].scalar);
    LLVMValueRef callee = library_declare(module, &call->linker->supplement, symbol);
    if (!callee)
        return NULL;
    LLVMValueRef operands[MAX_BUILTIN_PARAMETERS] = {collective_scratch(call)};
    unsigned count = LLVMCountParams(callee);
    for (unsigned i = 1; i < count; i++)
        operands[i] = i <= call->arguments.count ? call->arguments.items[i - 1] : const_int(module->i64, 0);
    return build_direct_call(module, callee, operands, count);
}

const Builtin FENCE_BUILTINS[] = {
    {"barrier", lower_barrier, 1},
    {"work_group_barrier", lower_barrier, 1},
    {"mem_fence", lower_fence, 1},
    {"read_mem_fence", lower_fence, 1},
    {"write_mem_fence", lower_fence, 1},
    {"atomic_work_item_fence", lower_fence, 1},
    {0},
};

const Builtin WORK_ITEM_BUILTINS[] = {
    {"get_global_id", lower_query, 1, OP_GLOBAL_ID},
    {"get_local_id", lower_query, 1, OP_LOCAL_ID},
    {"get_group_id", lower_query, 1, OP_GROUP_ID},
    {"get_global_size", lower_query, 1, OP_NONE},
    {"get_local_size", lower_query, 1, OP_GROUP_SIZE},
    {"get_enqueued_local_size", lower_query, 1, OP_GROUP_SIZE},
    {"get_num_groups", lower_query, 1, OP_GROUP_COUNT},
    {"get_global_offset", lower_query, 1, OP_GLOBAL_OFFSET},
    {"get_work_dim", lower_scalar_query, 0, OP_WORK_DIM},
    {"get_local_linear_id", lower_scalar_query, 0, OP_LOCAL_INDEX},
    {"get_global_linear_id", lower_global_linear_id},
    {"work_group_*", lower_collective, 1},
    {0},
};
