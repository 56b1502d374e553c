// Declares functions as dxc's linker expects them, and passes their parameters. Structs, arrays and
// outputs go by address, a struct or array result first of all; matrices go by value.
#include "ir/cfg.h"
#include "targets/dxil/translate/translator.h"

static bool passes_by_address(const KernelArgument *argument) {
    return argument->is_writable || argument->type->kind >= DATA_ARRAY ||
           argument->type->scalar == SCALAR_HANDLE;
}

static DxType *passed_type(Translator *t, const KernelArgument *argument) {
    const DataType *type = argument->type;
    if (passes_by_address(argument))
        return dx_derived_type(t->dx, DX_POINTER, linked_type(t->program, type), 0);
    if (argument->resource != UNSET || (type->scalar != SCALAR_BOOL && type->scalar != SCALAR_VOID))
        return linked_type(t->program, type);
    return type->scalar == SCALAR_VOID ? t->dx->void_type
           : type->kind == DATA_VECTOR ? dx_derived_type(t->dx, DX_VECTOR, t->dx->i1, type->columns)
                                       : t->dx->i1;
}

// The first of the record's arguments that is a parameter in DXIL. Argument 0 is the result.
static uint32_t first_parameter(const EntryPoint *record) {
    return !record->arguments.count || !passes_by_address(record->arguments.items);
}

static DxValue *variable_of(Translator *t, const KernelArgument *argument) {
    return payload_address(t, &t->module->interface.resources.items[argument->resource]);
}

static DxValue *pack(Translator *t, const Parts *parts, const KernelArgument *argument, DxType *type) {
    bool is_signed = scalar_is_signed(argument->type->scalar);
    if (type->kind != DX_VECTOR)
        return dx_resize(t->builder, parts->at[0], type, is_signed);
    DxValue *vector = dx_zero(t->dx, type);
    for (uint32_t i = 0; i < parts->count; i++)
        vector = dx_compute(t->builder, DX_INSERT_ELEMENT, type, 0,
                            DX_LIST(DxValue *, vector,
                                    dx_resize(t->builder, parts->at[i], type->element, is_signed),
                                    dx_i32(t->dx, i)));
    return vector;
}

static Parts *unpack(Translator *t, DxValue *value, const KernelArgument *argument, LLVMTypeRef type) {
    Parts *parts = new_parts(t, part_count(type));
    for (uint32_t i = 0; i < parts->count; i++) {
        DxValue *part = value->type->kind != DX_VECTOR
                            ? value
                            : dx_compute(t->builder, DX_EXTRACT_ELEMENT, value->type->element, 0,
                                         DX_LIST(DxValue *, value, dx_i32(t->dx, i)));
        parts->at[i] = dx_resize(t->builder, part, translate_scalar_type(t, type),
                                 scalar_is_signed(argument->type->scalar));
    }
    return parts;
}

static DxSymbol *declare(Translator *t, const char *name, DxType *result, DxType *const *parameters,
                         uint32_t count) {
    DxSymbol *function = dx_add_function(t->dx, name, dx_signature_type(t->dx, result, parameters, count));
    for (uint32_t i = 0; i < count; i++)
        vec_push(
            t->arena, &function->arguments,
            arena_copy(t->arena, &(DxValue){.kind = DX_ARGUMENT, .type = parameters[i]}, sizeof(DxValue)));
    function->attributes = t->program->is_library ? DX_NO_UNWIND : DX_NO_ATTRIBUTES;
    vec_push(t->arena, &t->dx->definitions, function);
    return function;
}

static bool holds_handles(const DataType *type) {
    vec_each(member, &type->members)
        if (holds_handles(member->type))
            return true;
    return type->element ? holds_handles(type->element) : type->scalar == SCALAR_HANDLE;
}

static DxSymbol *declare_linked(Translator *t, const EntryPoint *record, const char *name) {
    vec_each(argument, &record->arguments)
        if (holds_handles(argument->type) && !t->module->options->is_offline_library)
            report_error(t->module->diagnostics,
                         argument->location.file ? argument->location : record->location,
                         "'%s' takes or returns a resource, which a linked function can do only in lib_6_x",
                         record->name);
    uint32_t first = first_parameter(record), count = 0;
    DxType **types = arena_array(t->arena, DxType *, record->arguments.count);
    for (uint32_t i = first; i < record->arguments.count; i++)
        types[count++] = passed_type(t, &record->arguments.items[i]);
    return declare(t, name,
                   first && record->arguments.count ? passed_type(t, record->arguments.items)
                                                    : t->dx->void_type,
                   types, count);
}

static void declare_export(Translator *t, const char *name) {
    const EntryPoint *entry = t->shader->entry;
    t->function = declare_linked(t, entry, name);
    LLVMValueRef next = LLVMGetFirstParam(entry->function);
    for (uint32_t i = 0; i < t->function->arguments.count; i++) {
        const KernelArgument *argument = &entry->arguments.items[first_parameter(entry) + i];
        DxValue *given = t->function->arguments.items[i];
        if (passes_by_address(argument)) {
            map_put(t->arena, &t->payloads, &t->module->interface.resources.items[argument->resource], given);
        } else if (argument->resource != UNSET) {
            dx_store(t->builder, variable_of(t, argument), given);
        } else if (next) {
            map_put(t->arena, &t->values, next, unpack(t, given, argument, LLVMTypeOf(next)));
            next = LLVMGetNextParam(next);
        }
    }
}

// A ray tracing shader receives its payload and its hit attributes.
static void declare_shader(Translator *t, const char *name) {
    const uint32_t indices[] = {t->shader->entry->payload, t->shader->entry->hit_attributes};
    uint32_t *const sizes[] = {&t->shader->payload_size, &t->shader->attributes_size}, count = 0;
    const Resource *received[COUNT_OF(indices)];
    DxType *types[COUNT_OF(indices)];
    for (size_t i = 0; i < COUNT_OF(indices); i++) {
        const Resource *resource =
            indices[i] == UNSET ? NULL : &t->module->interface.resources.items[indices[i]];
        if (!resource || resource->kind == RESOURCE_TASK_PAYLOAD)
            continue;
        DxType *type = payload_type(t->program, resource->type);
        *sizes[i] = dx_size_of(t->dx, type);
        received[count] = resource;
        types[count++] = dx_derived_type(t->dx, DX_POINTER, type, 0);
    }
    t->function = declare(t, name, t->dx->void_type, types, count);
    for (uint32_t i = 0; i < count; i++)
        map_put(t->arena, &t->payloads, received[i], t->function->arguments.items[i]);
}

static void add_setting(Translator *t, const char *name, const char *value) {
    vec_push(t->arena, &t->function->settings, name);
    vec_push(t->arena, &t->function->settings, value);
}

void declare_function(Translator *t, const char *name) {
    const EntryPoint *entry = t->shader->entry;
    (entry->stage == STAGE_LIBRARY ? declare_export : declare_shader)(t, name);
    DenormMode denormals = t->module->options->denorm ? t->module->options->denorm : entry->denormals;
    if (denormals)
        add_setting(t, DENORMAL_ATTRIBUTE, denormals == DENORM_FLUSH ? "ftz" : "preserve");
    if (entry->wave_ops_include_helper_lanes)
        add_setting(t, HELPER_LANES_ATTRIBUTE, "");
}

Parts *translate_return(Translator *t) {
    DxType *type = t->function->value.type->element->element;
    DxValue *value = NULL;
    if (type->kind != DX_VOID) {
        const KernelArgument *result = t->shader->entry->arguments.items;
        value = result->resource != UNSET            ? dx_load(t->builder, variable_of(t, result))
                : LLVMGetNumOperands(t->instruction) ? pack(t, operand_parts(t, 0), result, type)
                                                     : dx_zero(t->dx, type);
    }
    return single_part(t, dx_append(t->builder, DX_RETURN, t->dx->void_type, 0, &value, value != NULL));
}

Parts *translate_import_call(Translator *t) {
    const EntryPoint *record =
        &t->module->interface.imports.items[op_constant(t->instruction, CALL_IMPORT_IMPORT)];
    DxSymbol *callee = map_get(&t->program->globals, record);
    if (!callee)
        map_put(t->arena, &t->program->globals, record,
                callee = declare_linked(t, record, record->mangled_name));
    DxValueVec operands = {0};
    for (uint32_t i = 0, next = CALL_IMPORT_VALUES; i < callee->arguments.count; i++) {
        const KernelArgument *argument = &record->arguments.items[first_parameter(record) + i];
        vec_push(t->arena, &operands,
                 argument->resource == UNSET
                     ? pack(t, operand_parts(t, next++), argument, callee->arguments.items[i]->type)
                 : passes_by_address(argument) ? variable_of(t, argument)
                                               : dx_load(t->builder, variable_of(t, argument)));
    }
    DxValue *call = dx_append(t->builder, DX_CALL, callee->value.type->element->element, DXOP_NONE,
                              operands.items, operands.count);
    call->callee = callee;
    if (call->type->kind == DX_STRUCT)
        dx_store(t->builder, variable_of(t, record->arguments.items), call);
    return unpack(t, call, record->arguments.items, LLVMTypeOf(t->instruction));
}

static bool is_only_an_index(Translator *t, LLVMValueRef number) {
    each_use(use, number)
        if (op_of(t->module, LLVMGetUser(use)) != OP_HANDLE)
            return false;
    return true;
}

static DxValue *kept_handle_address(Translator *t, DxValue *number) {
    uint32_t count = 0;
    each_instruction_in(instruction, function_of(t->instruction))
        count += !t->kept_handles && op_of(t->module, instruction) == OP_BUFFER_LOAD;
    if (!t->kept_handles)
        t->kept_handles =
            add_variable(t, dx_derived_type(t->dx, DX_ARRAY, dx_operand_type(t->dx, 'H', NULL), count));
    return dx_address(t->builder, DX_LIST(DxValue *, t->kept_handles, dx_i32(t->dx, 0), number));
}

// A number that only the run can follow finds its handle in memory.
DxValue *number_handle(Translator *t, DxValue *handle) {
    DxValue *number = dx_i32(t->dx, t->passed_handles.count);
    vec_push(t->arena, &t->passed_handles, handle);
    if (is_only_an_index(t, t->instruction))
        return number;
    Cfg cfg = cfg_build(t->arena, function_of(t->instruction));
    vec_each(node, &cfg.nodes)
        if ((*node)->block == LLVMGetInstructionParent(t->instruction) && (*node)->loop)
            refuse_instruction(t, "a resource that a linked function gives in a loop must be used as it is, "
                                  "not chosen among others or kept for later");
    dx_store(t->builder, kept_handle_address(t, number), handle);
    return number;
}

DxValue *numbered_handle(Translator *t, DxValue *number) {
    bool is_at_hand = number->kind == DX_SCALAR &&
                      op_of(t->module, op_operand(t->instruction, HANDLE_INDEX)) == OP_BUFFER_LOAD;
    return is_at_hand ? t->passed_handles.items[number->bits]
                      : dx_load(t->builder, kept_handle_address(t, number));
}

// dxc's linker expects it as the resource's variable holds it.
DxValue *handle_to_pass(Translator *t, unsigned operand) {
    DxValue *handle = operand_scalar(t, operand),
            *created = dx_op_of(handle) == DXOP_ANNOTATE_HANDLE ? handle->operands[1] : handle;
    operand_binding(t, operand)->is_passed_on = true;
    return dx_op_of(created) == DXOP_CREATE_HANDLE_FOR_LIBRARY ? created->operands[1] : handle;
}
