// Joins the interfaces of libraries, and keeps the numbers by which code names their records right.
#include "ir/link/bodies_shim.h"
#include "ir/link/linker.h"

#include <stdlib.h>
#include <string.h>

void renumber_operands(Module *module, Op op, unsigned operand, const uint32_t *numbers) {
    ValueVec calls = calls_to(module, op);
    vec_each(call, &calls)
        LLVMSetOperand(*call, operand, const_i32(module, numbers[op_constant(*call, operand)]));
}

typedef Vec(uint32_t *) References;

static void add_references(Arena *arena, References *references, EntryPoint *record) {
    vec_each(argument, &record->arguments)
        if (argument->resource != UNSET)
            vec_push(arena, references, &argument->resource);
    if (record->payload != UNSET)
        vec_push(arena, references, &record->payload);
    if (record->hit_attributes != UNSET)
        vec_push(arena, references, &record->hit_attributes);
}

// The places in the interface that hold the index of a resource.
static References resource_references(Module *module) {
    References references = {0};
    vec_each(entry, &module->interface.entries)
        add_references(module->arena, &references, entry);
    vec_each(import, &module->interface.imports)
        add_references(module->arena, &references, import);
    return references;
}

void renumber_resources(Module *module, const uint32_t *numbers) {
    renumber_operands(module, OP_HANDLE, HANDLE_RESOURCE, numbers);
    renumber_operands(module, OP_PASSED_HANDLE, HANDLE_RESOURCE, numbers);
    References references = resource_references(module);
    vec_each(reference, &references)
        **reference = numbers[**reference];
}

static const uint32_t *numbers_from(Arena *arena, uint32_t first, uint32_t count) {
    uint32_t *numbers = arena_array(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        numbers[i] = first + i;
    return numbers;
}

// Constants of one id are one, since the host sets them by it.
static const uint32_t *join_spec_constants(Arena *arena, Interface *own, const Interface *added) {
    uint32_t *numbers = arena_array(arena, uint32_t, added->spec_constants.count), *next = numbers;
    vec_each(constant, &added->spec_constants) {
        while (*next < own->spec_constants.count &&
               (own->spec_constants.items[*next].id != constant->id ||
                own->spec_constants.items[*next].scalar != constant->scalar))
            ++*next;
        if (*next++ == own->spec_constants.count)
            vec_push(arena, &own->spec_constants, *constant);
    }
    return numbers;
}

#define APPEND_ALL(list) \
    vec_each(item, &added.list) \
    vec_push(arena, &own.list, *item)

void append_library(Module *module, LLVMModuleRef code, const Interface *interface) {
    Arena *arena = module->arena;
    Interface own = module->interface, added = *interface;
    LLVMModuleRef own_code = module->llvm;
    module->llvm = code;
    module->interface = added;
    renumber_resources(module, numbers_from(arena, own.resources.count, added.resources.count));
    renumber_operands(module, OP_CALL_IMPORT, CALL_IMPORT_IMPORT,
                      numbers_from(arena, own.imports.count, added.imports.count));
    const uint32_t *strings = numbers_from(arena, own.strings.count, added.strings.count),
                   *constants = join_spec_constants(arena, &own, &added);
    renumber_operands(module, OP_PRINTF, PRINTF_STRING, strings);
    renumber_operands(module, OP_SPIRV_INSTRUCTION, INLINE_SPIRV_SET, strings);
    renumber_operands(module, OP_SPEC_CONSTANT, SPEC_CONSTANT_INDEX, constants);
    vec_each(entry, &added.entries)
        for (size_t axis = 0; axis < COUNT_OF(entry->group_size_constants); axis++)
            if (entry->group_size_constants[axis] != UNSET)
                entry->group_size_constants[axis] = constants[entry->group_size_constants[axis]];
    APPEND_ALL(entries);
    APPEND_ALL(imports);
    APPEND_ALL(resources);
    APPEND_ALL(subobjects);
    APPEND_ALL(strings);
    APPEND_ALL(spirv_capabilities);
    APPEND_ALL(spirv_extensions);
    own.shader_model = own.shader_model > added.shader_model ? own.shader_model : added.shader_model;
    own.native_16bit_types |= added.native_16bit_types;
    llvm_move_module(code, own_code);
    LLVMDisposeModule(code);
    module->llvm = own_code;
    module->interface = own;
}

bool have_same_type(const DataType *a, const DataType *b, bool compares_names) {
    if (!a || !b || a == b)
        return a == b;
    if (a->kind != b->kind || a->length != b->length || a->members.count != b->members.count ||
        a->rows != b->rows || a->columns != b->columns || a->row_major != b->row_major ||
        scalar_size(a->scalar) != scalar_size(b->scalar) ||
        scalar_is_float(a->scalar) != scalar_is_float(b->scalar))
        return false;
    for (uint32_t i = 0; i < a->members.count; i++) {
        const DataMember *left = &a->members.items[i], *right = &b->members.items[i];
        if (!have_same_type(left->type, right->type, compares_names) ||
            (compares_names && strcmp(left->name, right->name) != 0))
            return false;
    }
    return have_same_type(a->element, b->element, compares_names);
}

// Code from DXIL goes by address, and may know no more of a struct than its size.
static bool have_same_content(Module *module, const Resource *a, const Resource *b) {
    if (!resource_is_buffer_of_members(a) || !(a->has_fixed_layout || b->has_fixed_layout))
        return have_same_type(a->type, b->type, a->is_cbuffer_block);
    if (a->kind == RESOURCE_STRUCTURED_BUFFER)
        return layout_element_stride(&module->layouts, a->type, a->layout) ==
               layout_element_stride(&module->layouts, b->type, b->layout);
    const Layout *left = layout_of(&module->layouts, a->type, a->layout),
                 *right = layout_of(&module->layouts, b->type, b->layout);
    bool is_same = a->type->members.count == b->type->members.count;
    for (uint32_t i = 0; is_same && i < a->type->members.count; i++)
        is_same = left->offsets[i] == right->offsets[i] &&
                  (strcmp(a->name, "$Globals") != 0 ||
                   strcmp(a->type->members.items[i].name, b->type->members.items[i].name) == 0);
    return is_same;
}

static uint32_t space_of(const Resource *resource) {
    return resource->register_space == UNSET ? 0 : resource->register_space;
}

static void merge_resource(Module *module, Resource *kept, const Resource *other) {
    if (kept->kind != other->kind || kept->shape != other->shape || kept->is_arrayed != other->is_arrayed ||
        kept->is_multisampled != other->is_multisampled || kept->is_writable != other->is_writable ||
        kept->is_rasterizer_ordered != other->is_rasterizer_ordered ||
        kept->is_comparison != other->is_comparison || kept->array_length != other->array_length ||
        !have_same_content(module, kept, other)) {
        report_error(module->diagnostics, other->location, "the resource '%s' has another type in %s",
                     other->name, kept->location.file ? kept->location.file : "another library");
        return;
    }
    if (kept->register_number != UNSET && other->register_number != UNSET &&
        (kept->register_number != other->register_number || space_of(kept) != space_of(other)))
        report_warning(module->diagnostics, other->location, "linked-register",
                       "'%s' has another register in an earlier library, which holds", other->name);
    if (kept->register_number == UNSET && other->register_number != UNSET) {
        kept->register_number = other->register_number;
        kept->register_space = other->register_space;
    }
    if (kept->has_fixed_layout && !other->has_fixed_layout) // paths need the type that they were made for
        kept->type = other->type;
    kept->has_counter |= other->has_counter;
    kept->is_coherent |= other->is_coherent;
}

static bool has_register(const Resource *resource) {
    return resource_is_bound(resource) && !resource->is_from_heap;
}

// dxc's linker gives out the open registers in the order of the names.
static int compare_resources(const void *left, const void *right) {
    const Resource *a = *(const Resource *const *)left, *b = *(const Resource *const *)right;
    int order =
        has_register(a) && has_register(b) ? strcmp(a->name, b->name) : has_register(b) - has_register(a);
    return order ? order : a < b ? -1 : 1;
}

static void mark_named_resources(Module *module) {
    Resource *resources = module->interface.resources.items;
    vec_each(resource, &module->interface.resources)
        resource->is_used = resource->is_kept = false;
    static const Op NAMING[] = {OP_HANDLE, OP_PASSED_HANDLE};
    for (size_t i = 0; i < COUNT_OF(NAMING); i++) {
        ValueVec calls = calls_to(module, NAMING[i]);
        vec_each(call, &calls)
            resources[op_constant(*call, HANDLE_RESOURCE)].is_used = true;
    }
    References references = resource_references(module);
    vec_each(reference, &references)
        resources[**reference].is_used = true;
}

void merge_resources(Module *module) {
    Interface *interface = &module->interface;
    Vec(Resource *) named = {0};
    bool has_addresses = false;
    mark_named_resources(module);
    vec_each(resource, &interface->resources) {
        has_addresses |= resource->has_fixed_layout;
        if (resource->is_used || (module->options->keep_unused && has_register(resource)))
            vec_push(module->arena, &named, resource);
    }
    if (named.count)
        qsort(named.items, named.count, sizeof *named.items, compare_resources);
    uint32_t *numbers = arena_array(module->arena, uint32_t, interface->resources.count);
    __typeof__(interface->resources) merged = {0};
    vec_each(resource, &named) {
        (*resource)->is_used = false;
        if (merged.count && has_register(*resource) && strcmp((*resource)->name, vec_last(&merged).name) == 0)
            merge_resource(module, &vec_last(&merged), *resource);
        else
            vec_push(module->arena, &merged, **resource);
        numbers[*resource - interface->resources.items] = merged.count - 1;
    }
    vec_each(resource, &merged) // any of them may be passed to code that goes by address
        resource->has_fixed_layout |= has_addresses && resource_is_bound(resource);
    renumber_resources(module, numbers);
    interface->resources = merged;
}
