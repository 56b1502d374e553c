// Records the source's resources and constant buffers in the interface, in order of declaration.
#include "frontends/hlsl/interface/resources.h"

#include "frontends/hlsl/emit/inline_spirv.h"
#include "frontends/hlsl/interface/signatures.h"

#include <string.h>

enum { MAX_RESOURCES = 1 << 20, REGISTER_BYTES = 16 };

static const char register_letters[REGISTER_CLASS_COUNT] = {
    [REGISTER_T] = 't', [REGISTER_U] = 'u', [REGISTER_B] = 'b', [REGISTER_S] = 's'};

// What a declaration says about its resources, and how many of them came before in its struct.
typedef struct Declared {
    const Token *at;
    const Attribute *attributes;
    const RegisterNote *registers;
    Qualifiers qualifiers;
    bool counts_by_class; // on Vulkan too, since dxc has no rule there for a struct with buffers or numbers
    uint32_t registers_taken[REGISTER_CLASS_COUNT], bindings_taken;
} Declared;

// dxc's DXIL drops the orientation of a matrix that is itself a buffer's element, and its SPIR-V keeps it.
static const Type *buffer_element(Emitter *e, const Type *element) {
    if (element->kind != TYPE_MATRIX || e->module->target->is_vulkan)
        return element;
    return with_modifiers(e->types, element,
                          e->module->options->row_major ? QUALIFIER_ROW_MAJOR : QUALIFIER_COLUMN_MAJOR);
}

static ResourceKind resource_kind_of(ObjectKind kind) {
    switch (kind) {
    case OBJECT_RAW_BUFFER: return RESOURCE_RAW_BUFFER;
    case OBJECT_STRUCTURED_BUFFER:
    case OBJECT_APPEND_BUFFER:
    case OBJECT_CONSUME_BUFFER: return RESOURCE_STRUCTURED_BUFFER;
    case OBJECT_CONSTANT_BUFFER: return RESOURCE_CONSTANT_BUFFER;
    case OBJECT_TEXTURE_BUFFER: return RESOURCE_TEXTURE_BUFFER;
    case OBJECT_SAMPLER: return RESOURCE_SAMPLER;
    case OBJECT_ACCELERATION_STRUCTURE: return RESOURCE_ACCELERATION_STRUCTURE;
    case OBJECT_FEEDBACK_TEXTURE: return RESOURCE_FEEDBACK_TEXTURE;
    default: return RESOURCE_TEXTURE;
    }
}

Resource *add_object_resource(Emitter *e, const Type *type, const char *name, const Token *at) {
    const ObjectInfo *object = type->object;
    uint32_t earlier = e->module->interface.resources.count;
    if (type->element && host_data_type(e, type->element) && e->module->interface.resources.count != earlier)
        emit_error(e, at, "a %s cannot hold a type that is spelled with a resource", object->name);
    Resource *resource =
        interface_add_resource(e->arena, &e->module->interface, name, resource_kind_of(object->kind));
    resource->location = locate_token(e, at);
    resource->is_writable = object->flags & OBJECT_WRITABLE;
    resource->is_rasterizer_ordered = object->flags & OBJECT_ORDERED;
    resource->is_append = object->kind == OBJECT_APPEND_BUFFER || object->kind == OBJECT_CONSUME_BUFFER;
    resource->is_consume = object->kind == OBJECT_CONSUME_BUFFER;
    resource->shape = object->shape;
    resource->is_arrayed = object->flags & OBJECT_ARRAYED;
    resource->is_multisampled = object->flags & OBJECT_MULTISAMPLED;
    resource->is_comparison = object->flags & OBJECT_COMPARES;
    resource->holds_sampler = object->flags & OBJECT_HOLDS_SAMPLER;
    if (resource->kind == RESOURCE_FEEDBACK_TEXTURE) {
        resource->feedback_kind = type->length;
    } else if (resource->kind == RESOURCE_TEXTURE) {
        const Type *channel = type->element;
        resource->type = host_data_type(e, channel);
        resource->is_unorm = channel->modifiers & QUALIFIER_UNORM;
        resource->is_snorm = channel->modifiers & QUALIFIER_SNORM;
        resource->has_narrow_texels =
            channel->base == BASE_WIDE_HALF || base_info[channel->base].is_minimum ||
            channel->modifiers & (QUALIFIER_SPELLED_MIN16 | QUALIFIER_SPELLED_BELOW_MIN16);
        resource->sample_count = type->length;
        resource->has_default_texel =
            at > e->unit->lexer->tokens.items && strcmp(token_spelling(at - 1), object->name) == 0;
    } else if (type->element) {
        resource->type = host_data_type(e, buffer_element(e, type->element));
        if (contains_objects(type->element))
            emit_error(e, at, "the struct of a %s cannot hold objects", object->name);
    }
    return resource;
}

static void take_register(Emitter *e, Resource *resource, Declared *declared, bool is_alone) {
    RegisterClass class = resource_register_class(resource);
    const RegisterNote *note = declared->registers;
    while (note && note->letter && note->letter != register_letters[class])
        note = note->next;
    // Direct3D 9's samplers were textures too, so dxc lets each name the other's register.
    bool is_texture =
        resource->kind == RESOURCE_TEXTURE && class == REGISTER_T && resource->shape != SHAPE_BUFFER;
    bool takes_any =
        e->module->target->is_vulkan || (declared->registers && (is_texture || class == REGISTER_S) &&
                                         strchr("st", declared->registers->letter));
    if (!note && declared->registers && takes_any)
        note = is_alone ? declared->registers : NULL;
    else if (!note && declared->registers && is_alone && !strchr("ci", declared->registers->letter))
        emit_error(e, declared->registers->at, "'%s' needs a '%c' register", resource->name,
                   register_letters[class]);
    if (note) {
        resource->register_space = note->space;
        resource->register_number =
            note->number == UNSET ? UNSET : note->number + declared->registers_taken[class];
    }
    declared->registers_taken[class] += resource->array_length ? resource->array_length : 1;
}

// On Vulkan dxc reads only the first register, whatever its letter, and counts a struct's resources on from
// it.
static void take_vulkan_register(Resource *resource, const Declared *declared) {
    const RegisterNote *first = declared->registers;
    while (first && first->next)
        first = first->next;
    const char *letter = first ? memchr(register_letters, first->letter, sizeof register_letters) : NULL;
    if (!letter)
        return;
    RegisterClass class = (RegisterClass)(letter - register_letters);
    uint32_t number = first->number + declared->bindings_taken;
    if (class == resource_register_class(resource) && number == resource->register_number &&
        first->space == resource->register_space)
        return;
    resource->vulkan_register_class = class;
    resource->vulkan_register = number;
    resource->vulkan_register_space = first->space;
}

static void take_annotations(Emitter *e, Resource *resource, Declared *declared, bool is_alone) {
    const Attribute *attributes = declared->attributes;
    take_register(e, resource, declared, is_alone);
    if (e->module->target->is_vulkan && !declared->counts_by_class)
        take_vulkan_register(resource, declared);
    if (find_attribute(attributes, ATTRIBUTE_VK_BINDING)) {
        resource->vulkan_binding =
            attribute_number(attributes, ATTRIBUTE_VK_BINDING, 0, 0) + declared->bindings_taken;
        resource->vulkan_set = attribute_number(attributes, ATTRIBUTE_VK_BINDING, 1, UNSET);
    }
    declared->bindings_taken += resource->array_length ? resource->array_length : 1;
    resource->decorations = spirv_decorations(e, attributes);
    resource->is_coherent = declared->qualifiers & QUALIFIER_GLOBALLYCOHERENT;
    resource->is_reorder_coherent =
        declared->qualifiers & QUALIFIER_REORDERCOHERENT && !resource->is_coherent;
    resource->vulkan_counter_binding = attribute_number(attributes, ATTRIBUTE_VK_COUNTER_BINDING, 0, UNSET);
    resource->input_attachment = attribute_number(attributes, ATTRIBUTE_VK_INPUT_ATTACHMENT_INDEX, 0, UNSET);
    resource->image_format = attribute_string(attributes, ATTRIBUTE_VK_IMAGE_FORMAT);
    resource->is_combined_sampler = find_attribute(attributes, ATTRIBUTE_VK_COMBINED_IMAGE_SAMPLER);
    resource->is_push_constant = find_attribute(attributes, ATTRIBUTE_VK_PUSH_CONSTANT);
    resource->is_shader_record = find_attribute(attributes, ATTRIBUTE_VK_SHADER_RECORD_EXT) ||
                                 find_attribute(attributes, ATTRIBUTE_VK_SHADER_RECORD_NV);
    if ((resource->is_push_constant || resource->is_shader_record) &&
        (resource->kind != RESOURCE_CONSTANT_BUFFER || resource->array_length))
        emit_error(e, declared->at,
                   "push constants and shader records must be one struct or constant buffer");
}

// In the order that assemble_uniform follows.
static void add_resources_in(Emitter *e, const Type *type, const char *name, Declared *declared,
                             bool is_alone) {
    const Type *element = innermost_element(type);
    if (!contains_objects(type) || !spend_work(e, 1))
        return;
    if (e->module->interface.resources.count > MAX_RESOURCES) {
        emit_error(e, declared->at, "there are more than %d resources", MAX_RESOURCES);
        e->has_stopped = true;
    } else if (is_resource(element)) {
        Resource *resource = add_object_resource(e, element, name, declared->at);
        if (type != element)
            resource->array_length = type->length ? total_elements(type) : UNBOUNDED;
        take_annotations(e, resource, declared, is_alone);
    } else if (element->kind != TYPE_STRUCT) {
        return;
    } else if (type != element) {
        for (uint32_t i = 0; i < type->length && !e->has_stopped; i++)
            add_resources_in(e, type->element, arena_printf(e->arena, "%s.%u", name, i), declared, false);
    } else {
        Qualifiers outer = declared->qualifiers;
        vec_each(field, &type->record->slots) {
            declared->qualifiers = outer | (*field)->qualifiers;
            add_resources_in(
                e, (*field)->type,
                (*field)->is_base_class ? name : arena_printf(e->arena, "%s.%s", name, (*field)->name->text),
                declared, false);
        }
        declared->qualifiers = outer;
    }
}

static uint32_t add_buffer(Emitter *e, const char *name, ResourceKind kind, const DataType *type,
                           Declared declared) {
    Resource *resource = interface_add_resource(e->arena, &e->module->interface, name, kind);
    resource->location = locate_token(e, declared.at);
    resource->is_cbuffer_block = !type;
    DataType *block = data_struct(e->arena, name);
    block->is_block = true;
    resource->type = type ? type : block;
    take_annotations(e, resource, &declared, true);
    return e->module->interface.resources.count - 1;
}

static void add_member(Emitter *e, const Variable *variable, uint32_t buffer) {
    DataType *content = (DataType *)e->module->interface.resources.items[buffer].type;
    e->uniforms[variable->index].buffer = buffer;
    e->uniforms[variable->index].member = content->members.count;
    DataMember *member =
        data_add_member(e->arena, content, variable->name->text, host_data_type(e, variable->type));
    member->decorations = spirv_decorations(e, variable->attributes);
    member->offset = variable->pack_offset;
    member->vulkan_offset = vulkan_offset_of(variable);
    for (const RegisterNote *note = variable->registers; note && !variable->block; note = note->next)
        if (note->letter == 'c')
            member->offset = note->number * REGISTER_BYTES;
    bool starts_row = is_aggregate(variable->type) || variable->type->kind == TYPE_MATRIX ||
                      packed_size(variable->type) > REGISTER_BYTES;
    uint32_t within = member->offset == UNSET ? 0 : member->offset % REGISTER_BYTES;
    if (within && (starts_row || within + packed_size(variable->type) > REGISTER_BYTES))
        emit_error(e, variable->at, "at this offset, '%s' would cross a register's end",
                   variable->name->text);
}

static void add_specialization_constant(Emitter *e, const Variable *variable) {
    Interface *interface = &e->module->interface;
    Constant value = {0};
    if (!is_numeric(variable->type) || components_of(variable->type) != 1 || !variable->initializer ||
        !evaluate_leaf(variable->initializer, 0, &value)) {
        emit_error(e, variable->at, "a specialization constant must be a scalar with a constant initializer");
        return;
    }
    LLVMValueRef bits = constant_number(e, variable->type->base, value);
    bits = LLVMConstBitCast(bits, LLVMIntTypeInContext(e->module->context, component_bits(LLVMTypeOf(bits))));
    e->uniforms[variable->index].first_resource = interface->spec_constants.count;
    vec_push(e->arena, &interface->spec_constants,
             (SpecConstant){variable->name->text,
                            attribute_number(variable->attributes, ATTRIBUTE_VK_CONSTANT_ID, 0, 0),
                            base_info[variable->type->base].scalar, LLVMConstIntGetZExtValue(bits)});
}

static void add_subobject(Emitter *e, const Variable *variable) {
    Subobject subobject = {variable->name->text, variable->type->record->name->text,
                           locate_token(e, variable->at)};
    const ExprVec *arguments = variable->initializer ? &variable->initializer->arguments : &(ExprVec){0};
    vec_each(argument, arguments) {
        Constant value;
        const char *text = string_of(*argument);
        if (!text && is_numeric((*argument)->type) && evaluate_leaf(*argument, 0, &value))
            text = arena_printf(e->arena, "%u", (uint32_t)value.bits);
        if (!text)
            emit_error(e, (*argument)->at, "a subobject's values must be constants");
        vec_push(e->arena, &subobject.arguments, text);
    }
    if (e->module->interface.is_library)
        vec_push(e->arena, &e->module->interface.subobjects, subobject);
}

static bool is_own_buffer(const Variable *variable) {
    const Attribute *attributes = variable->attributes;
    return !contains_objects(variable->type) && (find_attribute(attributes, ATTRIBUTE_VK_PUSH_CONSTANT) ||
                                                 find_attribute(attributes, ATTRIBUTE_VK_SHADER_RECORD_EXT) ||
                                                 find_attribute(attributes, ATTRIBUTE_VK_SHADER_RECORD_NV));
}

// `buffers` gives each block's resource, counted from one. $Globals has the unit as its key.
static void add_block(Emitter *e, const BufferBlock *block, Map *buffers) {
    ResourceKind kind = block->is_texture_buffer ? RESOURCE_TEXTURE_BUFFER : RESOURCE_CONSTANT_BUFFER;
    map_put_number(e->arena, buffers, block,
                   1 + add_buffer(e, block->name->text, kind, NULL,
                                  (Declared){block->at, block->attributes, block->registers}));
}

static bool has_buffer_member(const Type *type) {
    type = innermost_element(type);
    if (type->kind != TYPE_STRUCT || !contains_objects(type))
        return false;
    vec_each(field, &type->record->slots) {
        const Type *member = innermost_element((*field)->type);
        if (is_resource(member) ? kind_is_buffer(resource_kind_of(member->object->kind))
                                : has_buffer_member(member))
            return true;
    }
    return false;
}

static void add_objects(Emitter *e, const Variable *variable) {
    Declared declared = {variable->at, variable->attributes, variable->registers, variable->qualifiers,
                         contains_numbers(variable->type) || has_buffer_member(variable->type)};
    e->uniforms[variable->index].first_resource = e->module->interface.resources.count;
    if (innermost_element(variable->type)->kind == TYPE_STRUCT && !total_elements(variable->type))
        emit_error(e, variable->at, "an array of structs needs a length");
    add_resources_in(e, variable->type, variable->name->text, &declared, true);
}

static void add_uniform(Emitter *e, const Variable *variable, Map *buffers) {
    Uniform *uniform = &e->uniforms[variable->index];
    Declared declared = {variable->at, variable->attributes, variable->registers, variable->qualifiers};
    const char *name = variable->name->text;
    if (is_spirv_global(variable)) {
        uniform->buffer =
            add_buffer(e, name, RESOURCE_SPIRV_DESCRIPTOR, host_data_type(e, variable->type), declared);
        Resource *resource = &e->module->interface.resources.items[uniform->buffer];
        resource->spirv_storage =
            attribute_number(variable->attributes, ATTRIBUTE_VK_EXT_STORAGE_CLASS, 0, 0);
        return;
    }
    if (is_own_buffer(variable)) {
        if (variable->type->kind != TYPE_STRUCT)
            emit_error(e, variable->at, "push constants and shader records must be structs");
        uniform->buffer =
            add_buffer(e, name, RESOURCE_CONSTANT_BUFFER, host_data_type(e, variable->type), declared);
        return;
    }
    if (is_host_data(variable->type)) {
        const void *key = variable->block ? (const void *)variable->block : e->unit;
        if (!map_get_number(buffers, key) && variable->block)
            add_block(e, variable->block, buffers);
        else if (!map_get_number(buffers, key))
            map_put_number(
                e->arena, buffers, key,
                1 + add_buffer(e, "$Globals", RESOURCE_CONSTANT_BUFFER, NULL, (Declared){variable->at}));
        add_member(e, variable, map_get_number(buffers, key) - 1);
    }
    if (uniform->first_resource == UNSET)
        add_objects(e, variable);
}

// On Vulkan dxc declares a block after the resources inside it, and only if it has other members.
static void open_block(Emitter *e, uint32_t index, Map *buffers) {
    const Unit *unit = e->unit;
    if (!e->module->target->is_vulkan) {
        add_block(e, unit->blocks.items[index], buffers);
        return;
    }
    uint32_t end =
        index + 1 < unit->blocks.count ? unit->block_positions.items[index + 1] : unit->globals.count;
    for (uint32_t i = unit->block_positions.items[index]; i < end; i++) {
        const Variable *variable = unit->globals.items[i];
        if (variable->block == unit->blocks.items[index] && variable->storage == STORAGE_UNIFORM &&
            is_resource(innermost_element(variable->type)))
            add_objects(e, variable);
    }
}

void declare_resources(Emitter *e) {
    const Unit *unit = e->unit;
    Map buffers = {0};
    e->uniforms = arena_array(e->arena, Uniform, unit->globals.count);
    for (uint32_t i = 0; i < unit->globals.count; i++)
        e->uniforms[i] = (Uniform){UNSET, UNSET, UNSET};
    for (uint32_t i = 0, next_block = 0; i <= unit->globals.count; i++) {
        while (next_block < unit->blocks.count && unit->block_positions.items[next_block] == i)
            open_block(e, next_block++, &buffers);
        if (i == unit->globals.count)
            break;
        const Variable *variable = unit->globals.items[i];
        if (find_attribute(variable->attributes, ATTRIBUTE_VK_CONSTANT_ID))
            add_specialization_constant(e, variable);
        else if (variable->type->kind == TYPE_STRUCT && variable->type->record->is_subobject)
            add_subobject(e, variable);
        else if (variable->storage == STORAGE_UNIFORM && !is_vulkan_builtin(variable))
            add_uniform(e, variable, &buffers);
    }
    check_pack_offsets(e);
}
