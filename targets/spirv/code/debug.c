// The debug instructions within functions. A tracked variable has a copy of its declared type, which the code
// only writes. Unlike a DebugValue, that stays right however a debugger finds its way through branches.
#include "targets/spirv/debug.h"

#include <string.h>

#define note(writer, name, ...) write_debug(writer, SECTION_CODE, DEBUG(name), WORDS(__VA_ARGS__))

static Variable *copy_of(Writer *writer, const DebugVariable *variable) {
    variable = variable->same_as ? variable->same_as : variable;
    Variable *copy = map_get(&writer->debug->copies, variable);
    if (copy)
        return copy;
    DebugNode node = llvm_debug_node(variable->node);
    copy = arena_new(writer->module->arena, Variable);
    *copy = declare_variable(writer, node.is_static ? SpvStorageClassPrivate : SpvStorageClassFunction,
                             shown_type_id(writer, variable->type), node.name);
    if (node.is_static)
        debug_global(writer, variable, use_variable(writer, copy));
    map_put(writer->module->arena, &writer->debug->copies, variable, copy);
    return copy;
}

void declare_debug_copies(Writer *writer, LLVMValueRef function) {
    writer->debug->copies = (Map){0};
    each_instruction_in(call, function)
        if (is_about_variable(op_of(writer->module, call)) && variable_of_op(writer->module, call))
            copy_of(writer, variable_of_op(writer->module, call));
}

static void enter_scope(Writer *writer, LLVMMetadataRef scope, LLVMMetadataRef inlined_at) {
    DebugWriter *debug = writer->debug;
    Id id = debug_scope(writer, scope), call = debug_call(writer, inlined_at);
    if (id != debug->scope || call != debug->inlined_at)
        write_debug(writer, SECTION_CODE, DEBUG(DebugScope), call ? WORDS(id, call) : WORDS(id));
    debug->scope = id;
    debug->inlined_at = call;
}

static void enter_scope_of(Writer *writer, LLVMMetadataRef location) {
    DebugNode at = llvm_debug_node(location);
    enter_scope(writer, at.scope, at.inlined_at);
}

void define_debug_function(Writer *writer, LLVMValueRef function, Id id) {
    LLVMMetadataRef scope = LLVMGetSubprogram(function);
    if (!scope)
        return;
    enter_scope(writer, scope, NULL);
    note(writer, DebugFunctionDefinition, debug_scope(writer, scope), id);
}

// Without any new instruction or type. Gives 0 if the value is not at hand here.
static Id id_at_hand(Writer *writer, LLVMValueRef value) {
    if (!value || LLVMIsUndef(value))
        return 0;
    if (LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value))
        return component_bits(LLVMTypeOf(value)) == 32 ? value_id(writer, value) : 0;
    Id id = LLVMIsAInstruction(value) ? (Id)map_get_number(&writer->values, value) : 0;
    const CfgNode *node = id ? cfg_node(writer->cfg, LLVMGetInstructionParent(value)) : NULL;
    return node && writer->node && cfg_dominates(node, writer->node) ? id : 0;
}

static void name_value(Writer *writer, const DebugRecord *record, LLVMValueRef value, uint32_t component) {
    Id id = id_at_hand(writer, value);
    if (!id)
        return;
    enter_scope_of(writer, record->location);
    Id variable = debug_local(writer, record->variable), expression = writer->debug->no_expression;
    write_debug(writer, SECTION_CODE, DEBUG(DebugValue),
                component == UNSET ? WORDS(variable, id, expression)
                                   : WORDS(variable, id, expression, number_id(writer, component)));
}

static void write_records(Writer *writer, LLVMValueRef instruction) {
    each_debug_record(record, instruction) {
        const DebugType *type = named_value_type(writer->module, &record);
        if (type && (type->kind == DATA_SCALAR || id_at_hand(writer, record.value)))
            name_value(writer, &record, record.value, UNSET);
        else if (type)
            for (uint32_t i = 0; i < type->count; i++)
                name_value(writer, &record, llvm_known_component(record.value, i), i);
    }
}

void write_debug_position(Writer *writer, LLVMValueRef instruction) {
    DebugWriter *debug = writer->debug;
    if (LLVMIsAPHINode(instruction))
        return;
    write_records(writer, instruction);
    DebugNode at = llvm_debug_node(LLVMInstructionGetDebugLoc(instruction)), *last = &debug->line;
    if (!at.line || is_built_on_demand(instruction) || is_about_variable(op_of(writer->module, instruction)))
        return;
    enter_scope(writer, at.scope, at.inlined_at);
    if (at.line != last->line || at.column != last->column || strcmp(at.file, last->file) != 0) {
        Id line = number_id(writer, at.line), column = number_id(writer, at.column);
        note(writer, DebugLine, debug_source(writer, at.file), line, line, column, column);
    }
    *last = at;
}

static void store_in_copy(Writer *writer, const DebugVariable *variable, LLVMValueRef call) {
    Arena *arena = writer->module->arena;
    Variable *copy = copy_of(writer, variable);
    const DebugType *type = variable->type;
    WordVec chain = {0};
    vec_push(arena, &chain, use_variable(writer, copy));
    for (unsigned i = DEBUG_VALUE_PATH; i < op_operand_count(call); i++) {
        uint32_t index = LLVMIsAConstantInt(op_operand(call, i)) ? op_constant(call, i) : 0;
        if (index >= type->count)
            return;
        vec_push(arena, &chain, operand_id(writer, call, i));
        type = debug_part(type, index);
    }
    LLVMValueRef value = op_operand(call, DEBUG_VALUE_VALUE);
    Id piece = shown_type_id(writer, type);
    Id id = LLVMIsUndef(value) ? shared_global(&writer->binary, SpvOpUndef, piece, NO_WORDS)
                               : value_id(writer, value);
    emit_void(writer, SpvOpStore,
              chain.count == 1
                  ? copy->id
                  : write_result(&writer->binary, SECTION_CODE, SpvOpAccessChain,
                                 pointer_type(&writer->binary, copy->storage, piece), WORDS_OF(chain)),
              id);
}

void write_debug_op(Writer *writer, Op op, LLVMValueRef call) {
    const DebugVariable *variable =
        writer->debug && is_about_variable(op) ? variable_of_op(writer->module, call) : NULL;
    if (variable && op == OP_DEBUG_VALUE) {
        store_in_copy(writer, variable, call);
    } else if (variable && !llvm_debug_node(variable->node).is_static && LLVMInstructionGetDebugLoc(call)) {
        enter_scope_of(writer, LLVMInstructionGetDebugLoc(call));
        note(writer, DebugDeclare, debug_local(writer, variable->node), copy_of(writer, variable)->id,
             writer->debug->no_expression);
    }
}

// A debugger follows the variable's own shape, so only an array that flattening left as it was will do.
void describe_shared_memory(Writer *writer, LLVMValueRef global, Id id) {
    const DebugVariable *variable = shared_variable_of(writer->module, global);
    if (variable && variable->type->kind == DATA_ARRAY && is_debug_piece(variable->type->element) &&
        variable->type->count == LLVMGetArrayLength2(LLVMGlobalGetValueType(global)))
        debug_global(writer, variable, id);
}
