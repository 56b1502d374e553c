// Upgrades the ways in which DXIL makes handles, and the numbers that stand for ray queries.
#include "ir/normalize/library.h"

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

static bool has_wide_atomics(Module *module, LLVMValueRef handle) {
    each_use(use, handle) {
        DxOp op = dxil_opcode_of(LLVMGetUser(use));
        if ((op == DXOP_ATOMIC || op == DXOP_COMPARE_EXCHANGE) && LLVMTypeOf(LLVMGetUser(use)) == module->i64)
            return true;
    }
    return false;
}

// Only the annotation tells what a handle is that comes from a heap, or that was carried here.
static LLVMValueRef annotated_handle(DxilReader *reader) {
    enum { HEAP_INDEX = 1, HEAP_NONUNIFORM = 3 };
    Module *module = reader->module;
    LLVMValueRef source = dxil_operand(reader, 0), properties = dxil_operand(reader, 1);
    bool is_carried = dxil_opcode_of(source) != DXOP_CREATE_HANDLE_FROM_HEAP;
    LLVMValueRef handle = is_carried ? handle_operand(reader, 0) : NULL;
    if (is_carried && (!handle || op_of(module, handle) == OP_HANDLE))
        return handle;
    uint32_t resource = annotated_resource(reader, field_of(properties, 0), field_of(properties, 1),
                                           has_wide_atomics(module, reader->call), is_carried);
    if (is_carried)
        return build_op(module, OP_PASSED_HANDLE, module->handle_type, const_i32(module, resource), handle);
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
    case DXOP_CREATE_HANDLE_FOR_LIBRARY: handle = handle_operand(reader, 0); break;
    case DXOP_CREATE_HANDLE_FROM_HEAP: return true;
    case DXOP_ANNOTATE_HANDLE: handle = annotated_handle(reader); break;
    case DXOP_ALLOCATE_QUERY: handle = allocate_query(reader, false); break;
    case DXOP_ALLOCATE_QUERY_2: handle = allocate_query(reader, true); break;
    default: return false;
    }
    map_put(reader->module->arena, &reader->handles, reader->call, handle);
    return true;
}

static LLVMValueRef carried_handle(DxilReader *reader, LLVMValueRef carrier, unsigned slot) {
    LLVMValueRef value = LLVMGetOperand(carrier, slot), handle = map_get(&reader->handles, value);
    if (!handle && !LLVMIsConstant(value))
        reject_dxil(reader, "the DXIL is malformed: a handle comes from no resource");
    return handle ? handle : LLVMGetPoison(reader->module->handle_type);
}

bool upgrade_handle_carrier(DxilReader *reader, LLVMValueRef instruction) {
    Module *module = reader->module;
    LLVMBuilderRef builder = module->builder;
    if (!module->interface.is_library)
        return false;
    if (LLVMIsAFreezeInst(instruction)) // it stands for the load of a resource's variable
        return true;
    if (!is_dxil_handle(
            LLVMTypeOf(LLVMIsAStoreInst(instruction) ? LLVMGetOperand(instruction, 0) : instruction)))
        return false;
    LLVMValueRef handle = NULL;
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMStore:
        LLVMBuildStore(builder, carried_handle(reader, instruction, 0), LLVMGetOperand(instruction, 1));
        return true;
    case LLVMLoad:
        handle = LLVMBuildLoad2(builder, module->handle_type, LLVMGetOperand(instruction, 0), "");
        break;
    case LLVMSelect:
        handle =
            LLVMBuildSelect(builder, LLVMGetOperand(instruction, 0), carried_handle(reader, instruction, 1),
                            carried_handle(reader, instruction, 2), "");
        break;
    case LLVMPHI:
        handle = LLVMBuildPhi(builder, module->handle_type, "");
        vec_push(module->arena, &reader->handle_phis, instruction);
        break;
    default: return false;
    }
    map_put(module->arena, &reader->handles, instruction, handle);
    return true;
}

void close_handle_phis(DxilReader *reader) {
    vec_each(phi, &reader->handle_phis) {
        for (unsigned i = 0; i < LLVMCountIncoming(*phi); i++) {
            LLVMValueRef handle = carried_handle(reader, *phi, i);
            LLVMBasicBlockRef from = LLVMGetIncomingBlock(*phi, i);
            LLVMAddIncoming(map_get(&reader->handles, *phi), &handle, &from, 1);
        }
    }
    while (reader->handle_phis.count)
        llvm_clear_incoming(vec_pop(&reader->handle_phis));
}
