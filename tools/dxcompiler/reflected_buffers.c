#include "tools/dxcompiler/reflected_buffers.h"

#include "ir/storage.h"

#include <string.h>

enum { ROW_SIZE = 16 };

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

const Method TYPE_METHODS[] = {METHOD(describe_type),  METHOD(member_at),         METHOD(member_named),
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
    const DxilReader *reader;
    ReflectedBuffer *buffer;
} Reflector;

static ReflectedVariable *add_variable(const Reflector *reflector, const char *name, uint32_t offset,
                                       bool is_used) {
    ReflectedVariable *variable = arena_new(reflector->arena, ReflectedVariable);
    *variable = (ReflectedVariable){
        VARIABLE_METHODS, {name, offset, 0, is_used ? D3D_SVF_USED : 0}, *NO_TYPE, reflector->buffer};
    if (reflector->buffer->description.Type != D3D_CT_CBUFFER)
        variable->description.StartTexture = variable->description.StartSampler = UINT32_MAX;
    vec_push(reflector->arena, &reflector->buffer->variables, variable);
    reflector->buffer->description.Variables++;
    return variable;
}

static void reflect_element(const Reflector *reflector, LLVMTypeRef wrapper, ValueVec annotation,
                            uint32_t size) {
    ReflectedVariable *element = add_variable(reflector, "$Element", 0, true);
    reflector->buffer->description.Size = element->description.Size = size;
    element->type = (ReflectedType){TYPE_METHODS};
    if (annotation.count && member_count(wrapper))
        element->type = reflect_type(reflector->arena, reflector->reader, member_type(wrapper, 0),
                                     item_at(annotation, 1), false);
}

// Before validator 1.5 nothing records which are used. Validator 0.0, which dxc gives its STAT part, counts
// as the latest.
static void reflect_constants(const Reflector *reflector, LLVMTypeRef block, ValueVec annotation,
                              bool is_array) {
    Module *module = reflector->reader->module;
    D3D12_SHADER_BUFFER_DESC *description = &reflector->buffer->description;
    uint32_t validator = module->interface.validator_version;
    for (uint32_t i = 0; annotation.count && i < member_count(block); i++) {
        ValueVec tags = node_items(module, item_at(annotation, i + 1));
        ReflectedVariable *variable = add_variable(
            reflector,
            arena_strdup(reflector->arena, text_of_node(module, tagged_node(tags, FIELD_TAG_NAME))),
            (uint32_t)number_of_node(tagged_node(tags, FIELD_TAG_OFFSET)),
            member_count(block) == 1 || number_of_node(tagged_node(tags, FIELD_TAG_IS_USED)) ||
                (validator && validator < 105));
        variable->type = reflect_type(reflector->arena, reflector->reader, member_type(block, i),
                                      item_at(annotation, i + 1), true);
        variable->type.description.Elements = is_array ? 1 : variable->type.description.Elements;
        variable->description.Size = variable->type.size;
        if (description->Type == D3D_CT_TBUFFER &&
            variable->description.StartOffset + variable->type.size > description->Size)
            description->Size = variable->description.StartOffset + variable->type.size;
    }
    description->Size = (uint32_t)align_up(description->Size, ROW_SIZE);
}

LLVMTypeRef declared_struct(const DxilReader *reader, const Resource *resource, uint32_t *dimensions) {
    LLVMTypeRef type = reader->declared_types.items[resource - reader->module->interface.resources.items];
    for (*dimensions = 0; type && LLVMGetTypeKind(type) == LLVMArrayTypeKind; ++*dimensions)
        type = LLVMGetElementType(type);
    return type ? type : reader->module->i32;
}

ReflectedBuffer *reflect_buffer(Arena *arena, const DxilReader *reader, const Resource *resource) {
    ReflectedBuffer *buffer = arena_new(arena, ReflectedBuffer);
    const Reflector reflector = {arena, reader, buffer};
    uint32_t dimensions = 0;
    LLVMTypeRef type = declared_struct(reader, resource, &dimensions);
    ValueVec annotation = node_items(reader->module, map_get(&reader->annotations, type));
    *buffer = (ReflectedBuffer){BUFFER_METHODS, {arena_strdup(arena, resource->name)}};
    if (resource->kind == RESOURCE_STRUCTURED_BUFFER) {
        while (dimensions--)
            buffer->description.Name = arena_printf(arena, "%s[0]", buffer->description.Name);
        buffer->description.Type = D3D_CT_RESOURCE_BIND_INFO;
        reflect_element(&reflector, type, annotation, declared_size(reader, type));
    } else {
        buffer->description.Type =
            resource->kind == RESOURCE_TEXTURE_BUFFER ? D3D_CT_TBUFFER : D3D_CT_CBUFFER;
        buffer->description.Size = resource->kind == RESOURCE_TEXTURE_BUFFER ? 0 : resource->type->size;
        reflect_constants(&reflector, type, annotation, dimensions);
    }
    return buffer;
}
