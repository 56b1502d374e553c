// The functions that a library exports, and those that it leaves to a linker. A scalar or vector going
// in is a value. Every other parameter is a resource, which is read and written like a payload.
#include "frontends/hlsl/interface/entries.h"
#include "frontends/hlsl/interface/resources.h"

// Unlike a buffer's type, it has the resources too.
static const DataType *linked_data_type(Emitter *e, const Type *type, const Token *at) {
    if (!contains_objects(type))
        return type == &hlsl_void ? data_vector(e->arena, SCALAR_VOID, 1) : host_data_type(e, type);
    if (type->kind == TYPE_ARRAY && type->length)
        return data_array(e->arena, linked_data_type(e, type->element, at), type->length);
    if (type->kind != TYPE_STRUCT) {
        if (!is_resource(type))
            emit_error(e, at, "a function that is linked cannot take or return a '%s'",
                       type_spelling(e->arena, type));
        return data_vector(e->arena, SCALAR_HANDLE, 1);
    }
    DataType *record = data_struct(e->arena, arena_printf(e->arena, "%s.hdl", type_spelling(e->arena, type)));
    vec_each(slot, &type->record->slots)
        data_add_member(e->arena, record, (*slot)->name ? (*slot)->name->text : "",
                        linked_data_type(e, (*slot)->type, at));
    return record;
}

static void add_parameter(Emitter *e, EntryPoint *record, const Variable *variable, bool is_result) {
    const Type *type = variable->type;
    KernelArgument *argument = interface_add_argument(
        e->arena, record, is_result || !variable->name ? "" : variable->name->text, ARGUMENT_VALUE);
    argument->location = locate_token(e, variable->at);
    argument->is_readable = !is_result && (variable->qualifiers & QUALIFIER_IN);
    argument->is_writable = is_result ? is_aggregate(type) || contains_objects(type)
                                      : (variable->qualifiers & QUALIFIER_OUT) != 0;
    argument->type = linked_data_type(e, type, variable->at);
    if (argument->type->kind == DATA_MATRIX && !argument->is_writable) // as a value it is always in rows
        argument->type = data_matrix(e->arena, argument->type->scalar, type->rows, type->columns, true);
    if (!argument->is_writable && argument->type->kind < DATA_MATRIX && !contains_objects(type))
        return;
    argument->resource = e->module->interface.resources.count;
    Resource *block =
        interface_add_resource(e->arena, &e->module->interface, argument->name, RESOURCE_PARAMETER);
    block->location = argument->location;
    block->type = argument->type;
    block->is_writable = true;
}

// Returns whether it can be linked.
static bool describe_parameters(Emitter *e, EntryPoint *record, const Function *function) {
    uint32_t errors = e->module->diagnostics->error_count;
    add_parameter(e, record, function->result, true);
    vec_each(parameter, &function->parameters)
        add_parameter(e, record, *parameter, false);
    return errors == e->module->diagnostics->error_count;
}

static LLVMTypeRef returned_type(Emitter *e, const Function *function, const KernelArgument *result) {
    return result->resource == UNSET ? value_llvm_type(e, function->result->type) : e->module->void_type;
}

LLVMValueRef emit_exported_function(Emitter *e, const Function *function, const char *name) {
    if (!describe_parameters(e, current_entry(e), function))
        return NULL;
    const KernelArgument *result = current_entry(e)->arguments.items, *described = result + 1;
    uint32_t count = function->parameters.count, values = 0;
    LLVMTypeRef *types = arena_array(e->arena, LLVMTypeRef, count);
    for (uint32_t i = 0; i < count; i++)
        if (described[i].resource == UNSET)
            types[values++] = value_llvm_type(e, function->parameters.items[i]->type);
    LLVMValueRef body = LLVMAddFunction(
        e->module->llvm, name, LLVMFunctionType(returned_type(e, function, result), types, values, false));
    add_function_attribute(e->module, body, "convergent");
    begin_body(e, body, function);
    Frame frame = new_frame(e, function);
    frame.caller = NULL;
    values = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Variable *parameter = function->parameters.items[i];
        Place given = described[i].resource == UNSET
                          ? value_place(parameter->type, LLVMGetParam(body, values++))
                          : payload_place(e, described[i].resource, parameter->type);
        frame.variables[i] =
            described[i].is_writable ? given : initialize_variable(e, parameter, given, false);
    }
    Place value = emit_function(e, &frame);
    if (result->resource != UNSET)
        copy_place(e, payload_place(e, result->resource, function->result->type), value);
    end_body(e,
             result->resource != UNSET || function->result->type == &hlsl_void ? NULL : load_place(e, value));
    return body;
}

// Returns its index among the imports, or UNSET after an error.
static uint32_t import_function(Emitter *e, const Function *function) {
    Interface *interface = &e->module->interface;
    if (!map_get_number(&e->imports, function)) {
        EntryPoint record = DEFAULT_ENTRY;
        record.name = function->name->text;
        record.mangled_name = mangled_name(e, function, record.name);
        record.stage = STAGE_LIBRARY;
        record.location = locate_token(e, function->at);
        if (!describe_parameters(e, &record, function))
            return UNSET;
        vec_push(e->arena, &interface->imports, record);
        map_put_number(e->arena, &e->imports, function, interface->imports.count);
    }
    return (uint32_t)map_get_number(&e->imports, function) - 1;
}

Place emit_imported_call(Emitter *e, const Function *function, const Place *arguments) {
    const Type *type = function->result->type;
    uint32_t import = import_function(e, function), count = 1;
    if (import == UNSET)
        return failed_place(e, type);
    const KernelArgument *result = e->module->interface.imports.items[import].arguments.items,
                         *described = result + 1;
    LLVMValueRef *operands = arena_array(e->arena, LLVMValueRef, function->parameters.count + 1);
    operands[0] = const_i32(e->module, import);
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        const Type *wanted = function->parameters.items[i]->type;
        if (described[i].resource == UNSET)
            operands[count++] = load_place(e, converted_place(e, arguments[i], wanted));
        else if (described[i].is_readable)
            copy_place(e, payload_place(e, described[i].resource, wanted),
                       converted_place(e, arguments[i], wanted));
    }
    LLVMValueRef value =
        build_op_array(e->module, OP_CALL_IMPORT, returned_type(e, function, result), operands, count);
    for (uint32_t i = 0; i < function->parameters.count; i++)
        if (described[i].is_writable && !arguments[i].is_read_only)
            copy_place(e, arguments[i],
                       converted_place(
                           e, payload_place(e, described[i].resource, function->parameters.items[i]->type),
                           arguments[i].type));
    if (result->resource == UNSET)
        return type == &hlsl_void ? failed_place(e, type) : value_place(type, value);
    Place copy = new_place(e, type, "");
    copy_place(e, copy, payload_place(e, result->resource, type));
    return copy;
}
