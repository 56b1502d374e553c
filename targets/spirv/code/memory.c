// Variables, as flatten_memory leaves them, and atomics.
#include "ir/addresses.h"
#include "targets/spirv/debug.h"

#include <string.h>

static const SpvOp ATOMICS[] = {
    [ATOMIC_ADD] = SpvOpAtomicIAdd,
    [ATOMIC_AND] = SpvOpAtomicAnd,
    [ATOMIC_OR] = SpvOpAtomicOr,
    [ATOMIC_XOR] = SpvOpAtomicXor,
    [ATOMIC_SMIN] = SpvOpAtomicSMin,
    [ATOMIC_SMAX] = SpvOpAtomicSMax,
    [ATOMIC_UMIN] = SpvOpAtomicUMin,
    [ATOMIC_UMAX] = SpvOpAtomicUMax,
    [ATOMIC_EXCHANGE] = SpvOpAtomicExchange,
    [ATOMIC_COMPARE_EXCHANGE] = SpvOpAtomicCompareExchange,
};

static const SpvOp LLVM_ATOMICS[] = {
    [LLVMAtomicRMWBinOpXchg] = SpvOpAtomicExchange, [LLVMAtomicRMWBinOpAdd] = SpvOpAtomicIAdd,
    [LLVMAtomicRMWBinOpSub] = SpvOpAtomicISub,      [LLVMAtomicRMWBinOpAnd] = SpvOpAtomicAnd,
    [LLVMAtomicRMWBinOpOr] = SpvOpAtomicOr,         [LLVMAtomicRMWBinOpXor] = SpvOpAtomicXor,
    [LLVMAtomicRMWBinOpMax] = SpvOpAtomicSMax,      [LLVMAtomicRMWBinOpMin] = SpvOpAtomicSMin,
    [LLVMAtomicRMWBinOpUMax] = SpvOpAtomicUMax,     [LLVMAtomicRMWBinOpUMin] = SpvOpAtomicUMin,
};

// The index of the specialization constant that counts a local array's elements, or NULL.
static LLVMValueRef launch_length(Writer *writer, LLVMValueRef object) {
    static const char KIND[] = "kiln.length";
    LLVMContextRef context = writer->module->context;
    size_t count = 0;
    LLVMValueMetadataEntry *entries =
        LLVMIsAGlobalVariable(object) ? LLVMGlobalCopyAllMetadata(object, &count) : NULL;
    LLVMValueRef index = NULL;
    for (unsigned i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) ==
            LLVMGetMDKindIDInContext(context, KIND, strlen(KIND)))
            LLVMGetMDNodeOperands(
                LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(entries, i)), &index);
    LLVMDisposeValueMetadataEntries(entries);
    return index;
}

static LLVMTypeRef object_type(LLVMValueRef object) {
    return LLVMIsAAllocaInst(object) ? LLVMGetAllocatedType(object) : LLVMGlobalGetValueType(object);
}

// A local variable of one element is declared as that element.
static bool is_single(LLVMValueRef object) {
    return LLVMIsAAllocaInst(object) && LLVMGetArrayLength(object_type(object)) == 1;
}

static Id variable_type(Writer *writer, LLVMValueRef object) {
    LLVMTypeRef array = object_type(object);
    LLVMValueRef length = launch_length(writer, object);
    Id element = type_id(writer, LLVMGetElementType(array));
    if (length)
        return shared_global(
            &writer->binary, SpvOpTypeArray, 0,
            WORDS(element, spec_constant_id(writer, (uint32_t)LLVMConstIntGetZExtValue(length))));
    return is_single(object) ? element : array_type(&writer->binary, element, LLVMGetArrayLength(array));
}

static Variable declare_table(Writer *writer, LLVMValueRef global, Id type) {
    Binary *binary = &writer->binary;
    WordVec elements = {0};
    for (LLVMValueRef element;
         (element = LLVMGetAggregateElement(LLVMGetInitializer(global), elements.count));)
        vec_push(writer->module->arena, &elements, value_id(writer, element));
    Id content = shared_global(binary, SpvOpConstantComposite, type, WORDS_OF(elements));
    Id id = write_result(binary, SECTION_GLOBALS, SpvOpVariable,
                         pointer_type(binary, SpvStorageClassPrivate, type),
                         WORDS(SpvStorageClassPrivate, content));
    name_id(binary, id, name_of(global));
    return (Variable){id, SpvStorageClassPrivate};
}

static Variable *variable_of(Writer *writer, LLVMValueRef object) {
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(object)) == SPACE_LOCAL &&
        !stage_has(writer->entry->stage, THREAD_GROUPS) && writer->entry->stage != STAGE_LIBRARY)
        refuse(writer, "group shared memory, in a stage without groups,");
    Variable *variable = map_get(&writer->variables, object);
    if (variable)
        return variable;
    variable = arena_new(writer->module->arena, Variable);
    Id type = variable_type(writer, object);
    if (LLVMIsAAllocaInst(object))
        *variable = declare_variable(writer, SpvStorageClassFunction, type, source_name(writer, object));
    else if (LLVMGetPointerAddressSpace(LLVMTypeOf(object)) == SPACE_LOCAL)
        *variable = declare_variable(writer, SpvStorageClassWorkgroup, type, name_of(object));
    else
        *variable = declare_table(writer, object, type);
    if (writer->debug && variable->storage == SpvStorageClassWorkgroup)
        describe_shared_memory(writer, object, variable->id);
    map_put(writer->module->arena, &writer->variables, object, variable);
    return variable;
}

void declare_locals(Writer *writer, LLVMValueRef function) {
    each_instruction_in(instruction, function)
        if (LLVMIsAAllocaInst(instruction) && LLVMGetFirstUse(instruction))
            variable_of(writer, instruction);
}

static Id element_pointer(Writer *writer, LLVMValueRef pointer) {
    bool is_object = LLVMIsAAllocaInst(pointer) || LLVMIsAGlobalVariable(pointer);
    LLVMValueRef object = is_object ? pointer : LLVMGetOperand(pointer, 0);
    // LLVM may have folded a constant address into a count of bytes.
    bool is_constant = is_object || (LLVMIsAConstantExpr(pointer) && LLVMIsAGlobalVariable(object));
    if (!is_constant &&
        (LLVMGetNumOperands(pointer) != 3 || !(LLVMIsAAllocaInst(object) || LLVMIsAGlobalVariable(object))))
        return refuse(writer, "this pointer");
    Variable *variable = variable_of(writer, object);
    if (is_single(object))
        return variable->id;
    uint64_t stride = type_size(writer->module, LLVMGetElementType(object_type(object)));
    Id index = is_constant
                   ? number_id(writer, (uint32_t)(address_of(writer->module, pointer).constant / stride))
                   : operand_id(writer, pointer, 2);
    Id element = type_id(writer, LLVMGetElementType(object_type(object)));
    return with_rules(
        writer,
        emit(writer, SpvOpAccessChain, pointer_type(&writer->binary, variable->storage, element),
             use_variable(writer, variable), index),
        (PointerRules){.is_shared = variable->storage == SpvStorageClassWorkgroup, SpvScopeWorkgroup});
}

// `compare` is 0 unless it is a compare-exchange. Like Direct3D's, these atomics order nothing else.
static Id emit_atomic_op(Writer *writer, SpvOp op, Id type, Id pointer, SpvScope scope, Id value,
                         Id compare) {
    Id relaxed = number_id(writer, SpvMemorySemanticsMaskNone), scope_id = number_id(writer, scope);
    if (compare)
        return emit(writer, op, type, pointer, scope_id, relaxed, relaxed, value, compare);
    return emit(writer, op, type, pointer, scope_id, relaxed, value);
}

Id emit_atomic(Writer *writer, LLVMValueRef call, Id pointer, Scalar scalar) {
    Id own = result_type(writer, call), stored = scalar_type(&writer->binary, scalar);
    if (scalar_size(scalar) == sizeof(uint64_t))
        need_capability(&writer->binary, SpvCapabilityInt64Atomics);
    if (op_constant(call, ATOMIC_OPERATION) >= COUNT_OF(ATOMICS))
        return refuse(writer, "this atomic operation");
    bool is_in_group =
        rules_of_resource(handle_resource(writer->module, op_operand(call, ACCESSED_HANDLE))).coherent_in ==
        SpvScopeWorkgroup;
    Id value = retype(writer, operand_id(writer, call, ATOMIC_VALUE), own, stored);
    Id compare = op_operand(call, ATOMIC_COMPARAND)
                     ? retype(writer, operand_id(writer, call, ATOMIC_COMPARAND), own, stored)
                     : 0;
    return retype(writer,
                  emit_atomic_op(writer, ATOMICS[op_constant(call, ATOMIC_OPERATION)], stored, pointer,
                                 is_in_group ? SpvScopeWorkgroup : device_scope(writer), value, compare),
                  stored, own);
}

static Id write_local_atomic(Writer *writer, LLVMValueRef instruction) {
    Id pointer = element_pointer(writer, LLVMGetOperand(instruction, 0)),
       first = operand_id(writer, instruction, 1);
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 1));
    if (component_bits(type) == 64)
        need_capability(&writer->binary, SpvCapabilityInt64Atomics);
    if (LLVMIsAAtomicRMWInst(instruction)) {
        LLVMAtomicRMWBinOp op = LLVMGetAtomicRMWBinOp(instruction);
        if (op >= COUNT_OF(LLVM_ATOMICS) || !LLVM_ATOMICS[op])
            return refuse(writer, "this atomic operation");
        return emit_atomic_op(writer, LLVM_ATOMICS[op], type_id(writer, type), pointer, SpvScopeWorkgroup,
                              first, 0);
    }
    Id old = emit_atomic_op(writer, SpvOpAtomicCompareExchange, type_id(writer, type), pointer,
                            SpvScopeWorkgroup, operand_id(writer, instruction, 2), first);
    return emit(writer, SpvOpCompositeConstruct, result_type(writer, instruction), old,
                emit(writer, SpvOpIEqual, bool_type(&writer->binary), old, first));
}

Id write_memory_access(Writer *writer, LLVMValueRef instruction) {
    if (LLVMIsALoadInst(instruction))
        return emit_load(writer, result_type(writer, instruction),
                         element_pointer(writer, LLVMGetOperand(instruction, 0)));
    if (!LLVMIsAStoreInst(instruction))
        return write_local_atomic(writer, instruction);
    emit_store(writer, element_pointer(writer, LLVMGetOperand(instruction, 1)),
               operand_id(writer, instruction, 0));
    return 0;
}

Id write_address_access(Writer *writer, Op op, LLVMValueRef call) {
    bool loads = op == OP_ADDRESS_LOAD;
    LLVMTypeRef type = LLVMTypeOf(loads ? call : op_operand(call, STORE_VALUE));
    uint32_t given = op_constant(call, loads ? ADDRESS_LOAD_ALIGNMENT : ADDRESS_STORE_ALIGNMENT),
             least = component_bits(type) / 8; // which Vulkan asks for
    Id pointer = with_rules(
        writer, physical_pointer(writer, type_id(writer, type), operand_id(writer, call, ADDRESS_ADDRESS)),
        (PointerRules){given > least ? given : least, .is_shared = true});
    if (loads)
        return emit_load(writer, type_id(writer, type), pointer);
    emit_store(writer, pointer, operand_id(writer, call, STORE_VALUE));
    return 0;
}
