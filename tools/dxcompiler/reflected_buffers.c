#include "tools/dxcompiler/reflected_buffers.h"

#include <string.h>

enum { ROW_SIZE = 16 };

typedef struct ReflectedType {
    const Method *methods;
    D3D12_SHADER_TYPE_DESC description;
    const char *member_name;
    struct ReflectedType *members;
} ReflectedType;

typedef struct ReflectedVariable {
    const Method *methods;
    D3D12_SHADER_VARIABLE_DESC description;
    ReflectedType type;
    const ReflectedBuffer *buffer;
} ReflectedVariable;

static const ReflectedVariable NO_VARIABLE;
#define NO_TYPE (&NO_VARIABLE.type)

static HRESULT describe_type(const ReflectedType *self, D3D12_SHADER_TYPE_DESC *description) {
    return GIVE_DESCRIPTION(self != NO_TYPE, self->description, description);
}

static const ReflectedType *member_at(const ReflectedType *self, uint32_t index) {
    return index < self->description.Members ? &self->members[index] : NO_TYPE;
}

static const ReflectedType *member_named(const ReflectedType *self, const char *name) {
    uint32_t index = 0;
    while (index < self->description.Members &&
           (!name || strcmp(self->members[index].member_name, name) != 0))
        index++;
    return member_at(self, index);
}

static const char *member_name_at(const ReflectedType *self, uint32_t index) {
    return member_at(self, index)->member_name;
}

static HRESULT is_same_type(const ReflectedType *self, const ReflectedType *other) {
    return self == other ? S_OK : S_FALSE;
}

static const ReflectedType *no_type(void) {
    return NO_TYPE;
}

// Shader model 6 has no class interfaces.
static uint32_t no_interfaces(void) {
    return 0;
}

static HRESULT implements_nothing(void) {
    return S_FALSE;
}

static const Method TYPE_METHODS[] = {METHOD(describe_type),  METHOD(member_at),         METHOD(member_named),
                                      METHOD(member_name_at), METHOD(is_same_type),      METHOD(no_type),
                                      METHOD(no_type),        METHOD(no_interfaces),     METHOD(no_type),
                                      METHOD(is_same_type),   METHOD(implements_nothing)};

static HRESULT describe_variable(const ReflectedVariable *self, D3D12_SHADER_VARIABLE_DESC *description) {
    return GIVE_DESCRIPTION(self != &NO_VARIABLE, self->description, description);
}

static const ReflectedType *type_of_variable(const ReflectedVariable *self) {
    return &self->type;
}

static const ReflectedBuffer *buffer_of_variable(const ReflectedVariable *self) {
    return self->buffer;
}

static uint32_t no_interface_slot(void) {
    return UINT32_MAX;
}

static const Method VARIABLE_METHODS[] = {METHOD(describe_variable), METHOD(type_of_variable),
                                          METHOD(buffer_of_variable), METHOD(no_interface_slot)};
static const ReflectedVariable NO_VARIABLE = {VARIABLE_METHODS, .type = {TYPE_METHODS}, .buffer = &NO_BUFFER};

static HRESULT describe_buffer(const ReflectedBuffer *self, D3D12_SHADER_BUFFER_DESC *description) {
    return GIVE_DESCRIPTION(self != &NO_BUFFER, self->description, description);
}

static const ReflectedVariable *variable_at(const ReflectedBuffer *self, uint32_t index) {
    return index < self->variables.count ? self->variables.items[index] : &NO_VARIABLE;
}

const ReflectedVariable *find_variable(const ReflectedBuffer *buffer, const char *name) {
    vec_each(variable, &buffer->variables)
        if (name && strcmp((*variable)->description.Name, name) == 0)
            return *variable;
    return &NO_VARIABLE;
}

static const Method BUFFER_METHODS[] = {METHOD(describe_buffer), METHOD(variable_at), METHOD(find_variable)};
const ReflectedBuffer NO_BUFFER = {BUFFER_METHODS};

typedef struct Reflector {
    Arena *arena;
    Layouts *layouts;
    LayoutRule rule;
    ReflectedBuffer *buffer;
} Reflector;

static void describe_numbers(Arena *arena, D3D12_SHADER_TYPE_DESC *description, const DataType *type) {
    static const D3D_SHADER_VARIABLE_TYPE scalars[SCALAR_COUNT] = {[SCALAR_BOOL] = D3D_SVT_BOOL,
                                                                   [SCALAR_I16] = D3D_SVT_INT16,
                                                                   [SCALAR_U16] = D3D_SVT_UINT16,
                                                                   [SCALAR_I32] = D3D_SVT_INT,
                                                                   [SCALAR_U32] = D3D_SVT_UINT,
                                                                   [SCALAR_I64] = D3D_SVT_INT64,
                                                                   [SCALAR_U64] = D3D_SVT_UINT64,
                                                                   [SCALAR_F16] = D3D_SVT_FLOAT16,
                                                                   [SCALAR_F32] = D3D_SVT_FLOAT,
                                                                   [SCALAR_F64] = D3D_SVT_DOUBLE,
                                                                   [SCALAR_MIN16_INT] = D3D_SVT_MIN16INT,
                                                                   [SCALAR_MIN16_UINT] = D3D_SVT_MIN16UINT,
                                                                   [SCALAR_MIN16_FLOAT] = D3D_SVT_MIN16FLOAT};
    description->Class = type->kind == DATA_SCALAR   ? D3D_SVC_SCALAR
                         : type->kind == DATA_VECTOR ? D3D_SVC_VECTOR
                         : type->row_major           ? D3D_SVC_MATRIX_ROWS
                                                     : D3D_SVC_MATRIX_COLUMNS;
    description->Type = scalars[type->scalar];
    description->Rows = type->rows;
    description->Columns = type->columns;
    description->Name = data_type_name(arena, type);
    if (type->scalar == SCALAR_F16)
        description->Name =
            arena_printf(arena, "float16_t%s", description->Name + strlen(scalar_name(SCALAR_F16)));
    else if (type->scalar == SCALAR_U32 && type->kind == DATA_SCALAR)
        description->Name = "dword";
}

// A struct counts all its scalars as columns.
static ReflectedType reflect_type(const Reflector *reflector, const DataType *type, uint32_t offset) {
    ReflectedType result = {TYPE_METHODS, {.Offset = offset}};
    D3D12_SHADER_TYPE_DESC *description = &result.description;
    for (; type->kind == DATA_ARRAY; type = type->element)
        description->Elements = (description->Elements ? description->Elements : 1) * type->length;
    if (type->kind != DATA_STRUCT) {
        describe_numbers(reflector->arena, description, type);
        return result;
    }
    description->Class = D3D_SVC_STRUCT;
    description->Name = arena_strdup(reflector->arena, type->name);
    description->Rows = 1;
    description->Members = type->members.count;
    result.members = arena_array(reflector->arena, ReflectedType, type->members.count);
    for (uint32_t i = 0; i < type->members.count; i++) {
        ReflectedType *member = &result.members[i];
        *member = reflect_type(reflector, type->members.items[i].type,
                               layout_of(reflector->layouts, type, reflector->rule)->offsets[i]);
        member->member_name = arena_strdup(reflector->arena, type->members.items[i].name);
        description->Columns += member->description.Rows * member->description.Columns *
                                (member->description.Elements ? member->description.Elements : 1);
    }
    return result;
}

static ReflectedVariable *add_variable(const Reflector *reflector, const char *name, const DataType *type,
                                       uint32_t offset, bool is_used) {
    ReflectedVariable *variable = arena_new(reflector->arena, ReflectedVariable);
    *variable = (ReflectedVariable){VARIABLE_METHODS,
                                    {arena_strdup(reflector->arena, name), offset,
                                     layout_of(reflector->layouts, type, reflector->rule)->size,
                                     is_used ? D3D_SVF_USED : 0},
                                    reflect_type(reflector, type, 0),
                                    reflector->buffer};
    vec_push(reflector->arena, &reflector->buffer->variables, variable);
    return variable;
}

ReflectedBuffer *reflect_buffer(Arena *arena, Layouts *layouts, const Resource *resource) {
    ReflectedBuffer *buffer = arena_new(arena, ReflectedBuffer);
    const Reflector reflector = {arena, layouts, resource->layout, buffer};
    const DataType *type = resource->type;
    const Layout *layout = layout_of(layouts, type, resource->layout);
    *buffer = (ReflectedBuffer){BUFFER_METHODS,
                                {arena_strdup(arena, resource->name),
                                 resource->kind == RESOURCE_TEXTURE_BUFFER ? D3D_CT_TBUFFER : D3D_CT_CBUFFER,
                                 .Size = (uint32_t)align_up(layout->size, ROW_SIZE)}};
    if (resource->kind == RESOURCE_STRUCTURED_BUFFER) {
        D3D12_SHADER_VARIABLE_DESC *element =
            &add_variable(&reflector, "$Element", type, 0, true)->description;
        element->StartTexture = element->StartSampler = UINT32_MAX;
        buffer->description = (D3D12_SHADER_BUFFER_DESC){
            arena_printf(arena, resource->array_length ? "%s[0]" : "%s", resource->name),
            D3D_CT_RESOURCE_BIND_INFO, .Size = layout->size};
    } else if (!resource->is_cbuffer_block) {
        add_variable(&reflector, resource->name, type, 0, true)->type.description.Elements =
            resource->array_length > 0;
    } else {
        for (uint32_t i = 0; i < type->members.count; i++) {
            const DataMember *member = &type->members.items[i];
            add_variable(&reflector, member->name, member->type, layout->offsets[i],
                         member->is_read || type->members.count == 1 ||
                             resource->kind == RESOURCE_TEXTURE_BUFFER);
        }
    }
    buffer->description.Variables = buffer->variables.count;
    return buffer;
}
