// Upgrades the three ways in which DXIL makes handles, and the numbers that stand for ray queries.
#include "ir/normalize/reader.h"

static uint32_t field_of(LLVMValueRef constant, unsigned index) {
    return LLVMIsConstant(constant) ? (uint32_t)number_of_node(LLVMGetAggregateElement(constant, index)) : 0;
}

static LLVMValueRef marked(Module *module, LLVMValueRef index, LLVMValueRef is_nonuniform) {
    return number_of_node(is_nonuniform) ? build_op(module, OP_NONUNIFORM, module->i32, index) : index;
}

// The operands from `first` on are the register, and whether it differs between threads.
static LLVMValueRef bound_handle(DxilReader *reader, ResourceKey key, unsigned first) {
    Module *module = reader->module;
    uint32_t found = find_resource(reader, key);
    if (found == UNSET) {
        reject_dxil(reader, "the DXIL is malformed: it uses a resource that it does not declare");
        return NULL;
    }
    const Resource *resource = &module->interface.resources.items[found];
    if (!resource->array_length)
        return build_handle(module, found, NULL);
    LLVMValueRef index = LLVMBuildSub(module->builder, dxil_operand(reader, first),
                                      const_i32(module, resource->register_number), "");
    return build_handle(module, found, marked(module, index, dxil_operand(reader, first + 1)));
}

static DxOp opcode_of(LLVMValueRef value) {
    return LLVMIsACallInst(value) && LLVMGetNumArgOperands(value)
               ? (DxOp)number_of_node(LLVMGetOperand(value, 0))
               : DXOP_NONE;
}

static bool has_wide_atomics(Module *module, LLVMValueRef handle) {
    each_use(use, handle) {
        DxOp op = opcode_of(LLVMGetUser(use));
        if ((op == DXOP_ATOMIC || op == DXOP_COMPARE_EXCHANGE) && LLVMTypeOf(LLVMGetUser(use)) == module->i64)
            return true;
    }
    return false;
}

// Only the annotation tells what a handle from a heap is.
static LLVMValueRef annotated_handle(DxilReader *reader) {
    enum { HEAP_INDEX = 1, HEAP_NONUNIFORM = 3 };
    Module *module = reader->module;
    LLVMValueRef source = dxil_operand(reader, 0), properties = dxil_operand(reader, 1);
    if (opcode_of(source) != DXOP_CREATE_HANDLE_FROM_HEAP)
        return handle_operand(reader, 0);
    uint32_t resource = heap_resource(reader, field_of(properties, 0), field_of(properties, 1),
                                      has_wide_atomics(module, reader->call));
    return build_handle(
        module, resource,
        marked(module, LLVMGetOperand(source, HEAP_INDEX), LLVMGetOperand(source, HEAP_NONUNIFORM)));
}

LLVMValueRef handle_operand(DxilReader *reader, unsigned index) {
    LLVMValueRef handle = map_get(&reader->handles, dxil_operand(reader, index));
    if (!handle)
        reject_dxil(reader, "the DXIL is malformed: a handle comes from no resource");
    return handle;
}

// A query may also travel through phis and memory, which resolve_handles follows.
LLVMValueRef query_operand(DxilReader *reader) {
    Module *module = reader->module;
    LLVMValueRef number = dxil_operand(reader, 0), query = map_get(&reader->handles, number);
    return query ? query
                 : LLVMBuildIntToPtr(module->builder, LLVMBuildZExt(module->builder, number, module->i64, ""),
                                     module->handle_type, "");
}

static LLVMValueRef allocate_query(DxilReader *reader, bool has_own_flags) {
    Module *module = reader->module;
    LLVMValueRef flags[] = {const_i32(module, constant_operand(reader, 0)),
                            const_i32(module, has_own_flags ? constant_operand(reader, 1) : 0)};
    LLVMValueRef query = build_op_array(module, OP_RAY_QUERY, module->handle_type, flags, 1 + has_own_flags);
    each_use(use, reader->call) {
        if (LLVMIsACallInst(LLVMGetUser(use)))
            continue;
        LLVMValueRef number = LLVMBuildTrunc(
            module->builder, LLVMBuildPtrToInt(module->builder, query, module->i64, ""), module->i32, "");
        map_put(module->arena, &reader->handles, number, query);
        replace_call(reader, number);
        break;
    }
    return query;
}

bool upgrade_handle_op(DxilReader *reader, DxOp op) {
    enum { RANGE_FIRST, RANGE_LAST, RANGE_SPACE, RANGE_CLASS };
    LLVMValueRef handle = NULL, range = NULL;
    switch (op) {
    case DXOP_CREATE_HANDLE:
        handle = bound_handle(
            reader, (ResourceKey){BY_ID, {constant_operand(reader, 0), constant_operand(reader, 1)}}, 2);
        break;
    case DXOP_CREATE_HANDLE_FROM_BINDING:
        range = dxil_operand(reader, 0);
        handle = bound_handle(reader,
                              (ResourceKey){BY_REGISTER,
                                            {field_of(range, RANGE_CLASS), field_of(range, RANGE_SPACE),
                                             field_of(range, RANGE_FIRST)}},
                              1);
        break;
    case DXOP_CREATE_HANDLE_FROM_HEAP: return true;
    case DXOP_ANNOTATE_HANDLE: handle = annotated_handle(reader); break;
    case DXOP_ALLOCATE_QUERY: handle = allocate_query(reader, false); break;
    case DXOP_ALLOCATE_QUERY_2: handle = allocate_query(reader, true); break;
    default: return false;
    }
    map_put(reader->module->arena, &reader->handles, reader->call, handle);
    return true;
}
