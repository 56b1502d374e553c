// Describes resources in DXIL's terms, and completes their handles once the registers are known.
#include "targets/dxil/program.h"

enum { MOST_CONSTANT_BUFFER_BYTES = 65536, MOST_ELEMENT_BYTES = 2048 };

void describe_bindings(Program *program) {
    Interface *interface = &program->module->interface;
    program->bindings = arena_array(program->arena, Binding, interface->resources.count);
    for (uint32_t i = 0; i < interface->resources.count; i++) {
        Resource *resource = &interface->resources.items[i];
        program->bindings[i].resource = resource;
        if (resource_is_bound(resource)) {
            program->bindings[i].register_class = resource_register_class(resource);
            program->bindings[i].kind = encode_resource_kind(resource);
        }
    }
}

uint32_t binding_size(Program *program, const Binding *binding) {
    const Resource *resource = binding->resource;
    Layouts *layouts = &program->module->layouts;
    return binding->kind == DXR_STRUCTURED_BUFFER
               ? layout_element_stride(layouts, resource->type, resource->layout)
               : layout_of(layouts, resource->type, resource->layout)->size;
}

// A texel may be a struct of equal scalars.
static const DataType *texel_leaf(const DataType *type, uint32_t *channels) {
    if (type->kind != DATA_STRUCT && type->kind != DATA_ARRAY) {
        *channels += type->rows * type->columns;
        return type;
    }
    const DataType *leaf = type;
    for (uint32_t i = 0; i < (type->element ? type->length : type->members.count); i++)
        leaf = texel_leaf(type->element ? type->element : type->members.items[i].type, channels);
    return leaf;
}

uint32_t binding_channels(const Binding *binding) {
    uint32_t channels = 0;
    texel_leaf(binding->resource->type, &channels);
    return channels;
}

ComponentType binding_component(const Binding *binding) {
    const Resource *resource = binding->resource;
    uint32_t channels = 0;
    Scalar scalar = texel_leaf(resource->type, &channels)->scalar;
    if (scalar == SCALAR_BOOL || scalar_size(scalar) == 8)
        return COMPONENT_U32;
    ComponentType component = encode_component(scalar);
    if (component >= COMPONENT_F16 && (resource->is_snorm || resource->is_unorm))
        return COMPONENT_SNORM_F16 + 2 * (component - COMPONENT_F16) + resource->is_unorm;
    return component;
}

static uint32_t second_property_word(Program *program, const Binding *binding) {
    const Resource *resource = binding->resource;
    switch (resource->kind) {
    case RESOURCE_TEXTURE:
        return binding_component(binding) | binding_channels(binding) << 8 | resource->sample_count << 16;
    case RESOURCE_CONSTANT_BUFFER:
    case RESOURCE_TEXTURE_BUFFER:
    case RESOURCE_STRUCTURED_BUFFER: return binding_size(program, binding);
    case RESOURCE_FEEDBACK_TEXTURE: return resource->feedback_kind;
    default: return 0;
    }
}

DxValue *binding_properties(Program *program, const Binding *binding) {
    const Resource *resource = binding->resource;
    uint32_t first = binding->kind;
    if (binding->register_class == REGISTER_U)
        first |= PROPERTY_WRITABLE | (resource->is_rasterizer_ordered ? PROPERTY_ORDERED : 0) |
                 (resource->is_coherent ? PROPERTY_COHERENT : 0) |
                 (resource->is_reorder_coherent ? PROPERTY_REORDER_COHERENT : 0);
    if (resource->is_comparison || resource->has_counter)
        first |= PROPERTY_COMPARES_OR_COUNTS;
    if (binding->kind == DXR_STRUCTURED_BUFFER)
        first |=
            __builtin_ctz(layout_of(&program->module->layouts, resource->type, resource->layout)->alignment)
            << 8;
    DxModule *dx = &program->dx;
    return dx_constant(
        dx, DX_AGGREGATE, dx_operand_type(dx, 'A', NULL),
        DX_LIST(DxValue *, dx_i32(dx, first), dx_i32(dx, second_property_word(program, binding))));
}

static void complete_handle(Program *program, const HandleSite *site) {
    DxModule *dx = &program->dx;
    const Resource *resource = site->binding->resource;
    DxValue **operands = site->call->operands, **index = &operands[site->call->operand_count - 2];
    if (site->sum)
        site->sum->operands[1] = dx_i32(dx, resource->register_number);
    else
        *index = dx_i32(dx, (*index)->bits + resource->register_number);
    if (dx_op_of(site->call) == DXOP_CREATE_HANDLE) {
        operands[2] = dx_i32(dx, site->binding->id);
        return;
    }
    DxValue *range[] = {dx_i32(dx, resource->register_number),
                        dx_i32(dx, last_register(site->binding->resource)),
                        dx_i32(dx, resource->register_space), dx_i8(dx, site->binding->register_class)};
    operands[1] = dx_constant(dx, DX_AGGREGATE, operands[1]->type, range, COUNT_OF(range));
}

static void enter_in_table(Program *program, Binding *binding) {
    const Resource *resource = binding->resource;
    binding->id = program->tables[binding->register_class].count;
    vec_push(program->arena, &program->tables[binding->register_class], binding);
    if (resource->is_reorder_coherent && program->model < 69)
        report_error(program->module->diagnostics, resource->location,
                     "'reordercoherent' needs shader model 6.9");
    uint32_t limit = binding->kind == DXR_CONSTANT_BUFFER     ? MOST_CONSTANT_BUFFER_BYTES
                     : binding->kind == DXR_STRUCTURED_BUFFER ? MOST_ELEMENT_BYTES
                                                              : 0;
    if (limit && binding_size(program, binding) > limit)
        report_error(program->module->diagnostics, resource->location,
                     "the type of '%s' has %u bytes, and Direct3D allows %u", resource->name,
                     binding_size(program, binding), limit);
}

void complete_bindings(Program *program) {
    Module *module = program->module;
    vec_each(resource, &module->interface.resources)
        resource->is_used = false;
    vec_each(site, &program->handle_sites)
        site->binding->resource->is_used |= site->call->is_live || site->binding->is_passed_on;
    assign_registers(module);
    ResourceVec bound = resources_with_registers(module);
    vec_each(resource, &bound) {
        Binding *binding = &program->bindings[*resource - module->interface.resources.items];
        if (binding->kind)
            enter_in_table(program, binding);
    }
    vec_each(site, &program->handle_sites)
        if (site->call->is_live && !program->is_library)
            complete_handle(program, site);
}
