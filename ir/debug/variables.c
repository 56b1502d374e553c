#include "ir/debug/variables.h"

#include "ir/build.h"

#include <string.h>

const DebugVariable *variable_of_op(Module *module, LLVMValueRef call) {
    uint32_t index = op_constant(call, DEBUG_VALUE_VARIABLE);
    const DebugVariables *variables = module->debug_variables;
    return variables && index < variables->locals.count ? variables->locals.items[index] : NULL;
}

const DebugType *type_at_path(const DebugVariable *variable, LLVMValueRef call) {
    const DebugType *type = variable->type;
    for (unsigned i = DEBUG_VALUE_PATH; i < op_operand_count(call); i++)
        type = debug_part(type, type->kind == DATA_STRUCT ? op_constant(call, i) : 0);
    return type;
}

const DebugVariable *shared_variable_of(Module *module, LLVMValueRef global) {
    LLVMTypeRef array = LLVMGlobalGetValueType(global), element = LLVMGetElementType(array);
    uint64_t size =
        LLVMGetArrayLength2(array) * component_count(element) * component_bits(element) / BYTE_BITS;
    if (module->debug_variables)
        vec_each(variable, &module->debug_variables->shared)
            if (strcmp(variable->global_name, name_of(global)) == 0 && variable->type->packed_size == size)
                return variable;
    return NULL;
}

const DebugType *named_value_type(Module *module, const DebugRecord *record) {
    if (record->is_address || record->indirections || !record->value || LLVMIsUndef(record->value) ||
        LLVMIsAConstantExpr(record->value))
        return NULL;
    const DebugType *type = debug_type_of(module, llvm_debug_node(record->variable).type);
    return type && is_debug_piece(type) && shown_piece_type(module, type) == LLVMTypeOf(record->value) ? type
                                                                                                       : NULL;
}
