// Gives each element of an array of resources a resource of its own, for -fspv-flatten-resource-arrays.
// resolve_handles then repeats each access for the elements that it may reach.
//
//     before:  kiln.handle(maps, %i)
//     after:   %i == 1 ? kiln.handle("maps[1]") : kiln.handle("maps[0]")
#include "ir/build.h"
#include "ir/ops.h"
#include "targets/spirv/passes.h"

enum { MOST_ELEMENTS = 4096 };

// Returns the index of the first.
static uint32_t add_elements(Module *module, uint32_t array) {
    Interface *interface = &module->interface;
    uint32_t first = interface->resources.count;
    Resource element = interface->resources.items[array];
    const char *name = element.name;
    uint32_t length = element.array_length;
    interface->resources.items[array].is_flattened = true;
    element.array_length = 0;
    element.flattened_from = array;
    for (uint32_t i = 0; i < length; i++) {
        element.name = arena_printf(module->arena, "%s[%u]", name, i);
        element.flattened_index = i;
        vec_push(module->arena, &interface->resources, element);
        element.register_number += element.register_number != UNSET;
    }
    return first;
}

// An index past the end takes the first element.
static LLVMValueRef choose_element(Module *module, uint32_t first, uint32_t length, LLVMValueRef index) {
    if (LLVMIsAConstantInt(index))
        return build_handle(
            module, first + (LLVMConstIntGetZExtValue(index) < length ? LLVMConstIntGetZExtValue(index) : 0),
            NULL);
    LLVMValueRef chosen = build_handle(module, first, NULL);
    for (uint32_t i = 1; i < length; i++) {
        LLVMValueRef is_this = LLVMBuildICmp(module->builder, LLVMIntEQ, index, const_i32(module, i), "");
        chosen = LLVMBuildSelect(module->builder, is_this, build_handle(module, first + i, NULL), chosen, "");
    }
    return chosen;
}

static void flatten_resource_arrays(Module *module) {
    uint32_t count = module->interface.resources.count, *firsts = arena_array(module->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        const Resource *resource = &module->interface.resources.items[i];
        if (!resource->array_length || resource->is_from_heap)
            continue;
        if (resource->array_length > MOST_ELEMENTS)
            report_error(module->diagnostics, resource->location,
                         "to be flattened, '%s' needs a length of at most %d", resource->name, MOST_ELEMENTS);
        else
            firsts[i] = add_elements(module, i);
    }
    ValueVec handles = calls_to(module, OP_HANDLE);
    vec_each(handle, &handles) {
        uint32_t array = op_constant(*handle, HANDLE_RESOURCE);
        if (!firsts[array])
            continue;
        position_before(module, *handle);
        replace_instruction(*handle, choose_element(module, firsts[array],
                                                    module->interface.resources.items[array].array_length,
                                                    op_operand(*handle, HANDLE_INDEX)));
    }
}

const Pass flatten_resource_arrays_pass = {"flatten_resource_arrays", flatten_resource_arrays, FORM_INLINED};
