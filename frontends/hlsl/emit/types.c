// HLSL's types as LLVM's, and as the interface's.
#include "frontends/hlsl/check/symbols.h"
#include "frontends/hlsl/emit/inline_spirv.h"
#include "frontends/hlsl/interface/resources.h"

#include <string.h>

bool is_single_value(const Type *type) {
    return is_numeric(type) || type->kind == TYPE_SPIRV || is_resource(type) ||
           is_object(type, OBJECT_RAY_QUERY) || is_ticket(type);
}

LLVMTypeRef base_llvm_type(Emitter *e, Base base) {
    switch (base) {
    case BASE_BOOL: return e->module->i1;
    case BASE_FLOAT: return e->module->f32;
    case BASE_INT:
    case BASE_UINT: return e->module->i32;
    default: return scalar_llvm_type(e->module, base_info[base].scalar);
    }
}

static LLVMTypeRef shaped(const Type *type, LLVMTypeRef component) {
    LLVMTypeRef row = vector_of(component, row_length(type));
    return has_rows(type) ? LLVMArrayType2(row, row_count(type)) : row;
}

LLVMTypeRef value_llvm_type(Emitter *e, const Type *type) {
    if (is_numeric(type))
        return shaped(type, base_llvm_type(e, type->base));
    return type == &hlsl_void ? e->module->void_type : stored_llvm_type(e, type);
}

static LLVMTypeRef record_llvm_type(Emitter *e, const Record *record) {
    LLVMTypeRef type = map_get(&e->stored_types, record);
    if (type)
        return type;
    LLVMTypeRef *slots = arena_array(e->arena, LLVMTypeRef, record->slots.count);
    for (uint32_t i = 0; i < record->slots.count; i++) {
        note_vulkan_requirements(e, record->slots.items[i]->attributes);
        slots[i] = stored_llvm_type(e, record->slots.items[i]->type);
    }
    type = LLVMStructCreateNamed(e->module->context, record->name ? record->name->text : "anonymous");
    LLVMStructSetBody(type, slots, record->slots.count, false);
    map_put(e->arena, &e->stored_types, record, type);
    return type;
}

LLVMTypeRef stored_llvm_type(Emitter *e, const Type *type) {
    if (is_numeric(type))
        return shaped(type, type->base == BASE_BOOL ? e->module->i32 : base_llvm_type(e, type->base));
    if (type->kind == TYPE_ARRAY || is_patch(type))
        return LLVMArrayType2(stored_llvm_type(e, type->element), type->length);
    if (is_ticket(type))
        return e->module->i32;
    if (type->kind == TYPE_SPIRV)
        return declared_llvm_type(e, host_data_type(e, type));
    return type->kind == TYPE_STRUCT ? record_llvm_type(e, type->record) : e->module->handle_type;
}

bool is_row_major(const Emitter *e, const Type *type) {
    return type->modifiers & QUALIFIER_ROW_MAJOR ||
           (e->module->options->row_major && !(type->modifiers & QUALIFIER_COLUMN_MAJOR));
}

bool is_host_data(const Type *type) {
    return contains_numbers(type) || !contains_objects(type);
}

const char *qualified_name(Emitter *e, const Scope *scope, const char *name) {
    StringVec path = scope_path(e->arena, scope);
    while (path.count)
        name = arena_printf(e->arena, "%s::%s", vec_pop(&path), name);
    return name;
}

// Unlike other semantics, dxc knows this one only in this case of letters.
bool is_dispatch_grid(const Variable *field) {
    return field->semantic && strcmp(field->semantic->name->text, "SV_DispatchGrid") == 0;
}

static bool honours_payload_access(const Emitter *e) {
    const Options *options = e->module->options;
    return !options->disable_payload_qualifiers &&
           (options->enable_payload_qualifiers || e->unit->language.shader_model >= 67);
}

static const DataType *record_data_type(Emitter *e, const Record *record) {
    DataType *type = data_struct(
        e->arena, qualified_name(e, record->scope->parent, type_spelling(e->arena, record->type)));
    bool follows_objects = false; // they have no size, but an array or a struct of them starts a row
    vec_each(slot, &record->slots) {
        const Variable *field = *slot;
        if (!is_host_data(field->type)) {
            follows_objects |= is_aggregate(field->type);
            continue;
        }
        DataMember *member = data_add_member(e->arena, type, field->name ? field->name->text : "",
                                             host_data_type(e, field->type));
        member->vulkan_offset = vulkan_offset_of(field);
        member->payload_access = honours_payload_access(e) ? field->payload_access : 0;
        member->decorations = spirv_decorations(e, field->attributes);
        member->is_base_class = field->is_base_class;
        for (Variable *const *bits = record->fields.items;
             field->bit_width && bits < record->fields.items + record->fields.count; bits++)
            if ((*bits)->slot == field->slot)
                vec_push(e->arena, &member->bit_fields,
                         {(*bits)->name ? (*bits)->name->text : "", base_info[(*bits)->type->base].scalar,
                          (*bits)->bit_width});
        member->is_dispatch_grid = is_dispatch_grid(field);
        member->starts_word =
            e->unit->language.has_16bit_types &&
            field->type->modifiers & (QUALIFIER_SPELLED_MIN16 | QUALIFIER_SPELLED_BELOW_MIN16);
        bool is_matrix = field->type->kind == TYPE_MATRIX;
        uint32_t lines = e->module->options->row_major ? field->type->rows : field->type->columns;
        member->starts_row = follows_objects || (is_matrix && lines > 1);
        member->stays_in_row = is_matrix && lines == 1;
        follows_objects = false;
    }
    type->fills_last_row = follows_objects;
    type->has_payload_access =
        honours_payload_access(e) && find_attribute(record->attributes, ATTRIBUTE_RAY_PAYLOAD);
    if (type->has_payload_access)
        check_payload_access(e, record);
    type->tracks_sharing = find_attribute(record->attributes, ATTRIBUTE_NODE_TRACKS_SHARING);
    return type;
}

const DataType *host_data_type(Emitter *e, const Type *type) {
    const DataType *data = map_get(&e->data_types, type);
    if (data)
        return data;
    Scalar scalar = base_info[type->base].scalar;
    if (type->kind == TYPE_SPIRV)
        data = spelled_data_type(e, type);
    else if (is_buffer_pointer(type))
        data = data_vector(e->arena, SCALAR_U64, 1);
    else if (type->kind == TYPE_STRUCT)
        data = record_data_type(e, type->record);
    else if (type->kind == TYPE_ARRAY)
        data = data_array(e->arena, host_data_type(e, type->element), type->length);
    else if (type->kind == TYPE_MATRIX)
        data = data_matrix(e->arena, scalar, type->rows, type->columns, is_row_major(e, type));
    else if (type->kind == TYPE_VECTOR && type->columns == 1)
        data = data_vector_of_one(e->arena, scalar);
    else if (type->kind == TYPE_ENUM && type->record->is_unsigned_in_c)
        data = data_unsigned_enum(e->arena);
    else
        data = data_vector(e->arena, scalar, type->columns);
    map_put(e->arena, &e->data_types, type, data);
    return data;
}
