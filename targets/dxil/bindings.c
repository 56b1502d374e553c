// Describes resources in DXIL's terms, and assigns the registers that the source leaves open as dxc does.
#include "targets/dxil/program.h"

#include <stdlib.h>
#include <string.h>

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

uint32_t binding_count(const Binding *binding) {
    return binding->resource->array_length ? binding->resource->array_length : 1;
}

uint32_t binding_last_register(const Binding *binding) {
    uint32_t count = binding_count(binding);
    return count == UNBOUNDED ? UINT32_MAX : binding->resource->register_number + count - 1;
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
                 (resource->is_coherent ? PROPERTY_COHERENT : 0);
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

typedef Vec(Binding *) BindingVec;

static int compare_places(const void *left, const void *right) {
    const Binding *a = *(Binding *const *)left, *b = *(Binding *const *)right;
    if (a->resource->register_space != b->resource->register_space)
        return a->resource->register_space < b->resource->register_space ? -1 : 1;
    if (a->resource->register_number != b->resource->register_number)
        return a->resource->register_number < b->resource->register_number ? -1 : 1;
    return a < b ? -1 : 1;
}

// The resources of one class that name their registers, by space and register.
static BindingVec explicit_bindings(Program *program, RegisterClass class) {
    BindingVec taken = {0};
    vec_each(binding, &program->tables[class]) {
        Resource *resource = (*binding)->resource;
        if (resource->register_number == UNSET)
            continue;
        if (resource->register_space == UNSET)
            resource->register_space = 0;
        vec_push(program->arena, &taken, *binding);
    }
    if (taken.count)
        qsort(taken.items, taken.count, sizeof *taken.items, compare_places);
    for (uint32_t i = 1; i < taken.count && !program->is_library; i++) {
        const Resource *earlier = taken.items[i - 1]->resource, *later = taken.items[i]->resource;
        if (earlier->register_space == later->register_space &&
            binding_last_register(taken.items[i - 1]) >= later->register_number)
            report_error(program->module->diagnostics, later->location,
                         "'%s' at register %c%u of space %u overlaps '%s'", later->name, "tubs"[class],
                         later->register_number, later->register_space, earlier->name);
    }
    return taken;
}

// The free registers from `first` up to `end`, in a list for each space. The last has no end.
typedef struct Gap {
    uint64_t first, end;
    struct Gap *next;
} Gap;

static Gap *gaps_of_space(Arena *arena, const BindingVec *taken, uint32_t space) {
    Gap *gaps = arena_new(arena, Gap), *last = gaps;
    vec_each(binding, taken) {
        if ((*binding)->resource->register_space != space)
            continue;
        last->end = (*binding)->resource->register_number;
        if (last->end > last->first)
            last = last->next = arena_new(arena, Gap);
        last->first = (uint64_t)binding_last_register(*binding) + 1;
    }
    last->end = (uint64_t)UINT32_MAX + 1;
    return gaps;
}

static void take_registers(Program *program, Gap *gap, Binding *binding) {
    uint32_t count = binding_count(binding);
    while (gap && (count == UNBOUNDED ? gap->next || gap->first == gap->end : gap->first + count > gap->end))
        gap = gap->next;
    if (!gap) {
        report_error(program->module->diagnostics, binding->resource->location,
                     "no registers are left for '%s' in space %u", binding->resource->name,
                     binding->resource->register_space);
        return;
    }
    binding->resource->register_number = gap->first;
    gap->first = (uint64_t)binding_last_register(binding) + 1;
}

// Each resource gets the first gap that is large enough, in order of declaration.
static void assign_class(Program *program, RegisterClass class) {
    BindingVec taken = explicit_bindings(program, class);
    uint32_t default_space = program->module->options->auto_binding_space;
    if (default_space == UNSET && program->is_library)
        return; // left to the linker
    KeyMap gaps_by_space = {0};
    vec_each(binding, &program->tables[class]) {
        uint32_t *space = &(*binding)->resource->register_space;
        if ((*binding)->resource->register_number != UNSET)
            continue;
        if (*space == UNSET)
            *space = default_space == UNSET ? 0 : default_space;
        Gap *gaps = keymap_get(&gaps_by_space, space, sizeof *space);
        if (!gaps) {
            gaps = gaps_of_space(program->arena, &taken, *space);
            keymap_put(program->arena, &gaps_by_space, space, sizeof *space, gaps);
        }
        take_registers(program, gaps, *binding);
    }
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
                        dx_i32(dx, binding_last_register(site->binding)),
                        dx_i32(dx, resource->register_space), dx_i8(dx, site->binding->register_class)};
    operands[1] = dx_constant(dx, DX_AGGREGATE, operands[1]->type, range, COUNT_OF(range));
}

static void enter_in_table(Program *program, Binding *binding) {
    const Resource *resource = binding->resource;
    binding->id = program->tables[binding->register_class].count;
    vec_push(program->arena, &program->tables[binding->register_class], binding);
    uint32_t limit = binding->kind == DXR_CONSTANT_BUFFER     ? MOST_CONSTANT_BUFFER_BYTES
                     : binding->kind == DXR_STRUCTURED_BUFFER ? MOST_ELEMENT_BYTES
                                                              : 0;
    if (limit && binding_size(program, binding) > limit)
        report_error(program->module->diagnostics, resource->location,
                     "the type of '%s' has %u bytes, and Direct3D allows %u", resource->name,
                     binding_size(program, binding), limit);
}

void assign_registers(Program *program) {
    vec_each(site, &program->handle_sites)
        site->binding->is_used |= site->call->is_live;
    for (int wants_globals = 1; wants_globals >= 0; wants_globals--) {
        for (uint32_t i = 0; i < program->module->interface.resources.count; i++) {
            Binding *binding = &program->bindings[i];
            Resource *resource = binding->resource;
            if ((strcmp(resource->name, "$Globals") == 0) != wants_globals || !binding->kind ||
                resource->is_from_heap)
                continue;
            resource->is_used = binding->is_used;
            if (binding->is_used || program->module->options->keep_unused)
                enter_in_table(program, binding);
        }
    }
    for (RegisterClass class = REGISTER_T; class < REGISTER_CLASS_COUNT; class++)
        assign_class(program, class);
    vec_each(site, &program->handle_sites)
        if (site->call->is_live && !program->is_library)
            complete_handle(program, site);
}
