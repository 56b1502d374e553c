#include "targets/source/cross.h"

#include "ir/build.h"
#include "ir/ops.h"
#include "ir/values.h"
#include "support/escape.h"

#include <string.h>

static const spvc_resource_type BOUND_TYPES[] = {
    SPVC_RESOURCE_TYPE_UNIFORM_BUFFER,         SPVC_RESOURCE_TYPE_PUSH_CONSTANT,
    SPVC_RESOURCE_TYPE_STORAGE_BUFFER,         SPVC_RESOURCE_TYPE_SAMPLED_IMAGE,
    SPVC_RESOURCE_TYPE_SEPARATE_IMAGE,         SPVC_RESOURCE_TYPE_STORAGE_IMAGE,
    SPVC_RESOURCE_TYPE_SEPARATE_SAMPLERS,      SPVC_RESOURCE_TYPE_SUBPASS_INPUT,
    SPVC_RESOURCE_TYPE_ACCELERATION_STRUCTURE,
};

bool cross_succeeded(Cross *cross, spvc_result result) {
    if (result != SPVC_SUCCESS)
        report_error(cross->module->diagnostics, cross->entry->location, "this cannot be written in %s: %s",
                     cross->language, spvc_context_get_last_error_string(cross->context));
    return result == SPVC_SUCCESS;
}

static bool has_scalar(LLVMValueRef instruction, LLVMTypeRef scalar) {
    bool is_found = component_type(LLVMTypeOf(instruction)) == scalar;
    for (int i = 0; !is_found && i < LLVMGetNumOperands(instruction); i++)
        is_found = component_type(LLVMTypeOf(LLVMGetOperand(instruction, i))) == scalar;
    return is_found;
}

void refuse_scalar(Cross *cross, LLVMTypeRef scalar, const char *name) {
    each_instruction_in(instruction, cross->entry->function)
        if (!LLVMIsAGetElementPtrInst(instruction) && has_scalar(instruction, scalar)) {
            report_error_at(cross->module, instruction, "%s has no %s", cross->language, name);
            return;
        }
}

const CrossVariable *find_variable(const Cross *cross, spvc_variable_id id) {
    vec_each(variable, &cross->variables)
        if (variable->id == id)
            return variable;
    return NULL;
}

uint32_t slot_count(const Resource *resource) {
    return resource->array_length && resource->array_length != UNBOUNDED ? resource->array_length : 1;
}

// Each resource has a binding of its own, but for a texture and the sampler that it is combined with.
static void add_variable(Cross *cross, const spvc_reflected_resource *found, spvc_resource_type type) {
    spvc_variable_id id = found->id;
    Module *module = cross->module;
    uint32_t set = spvc_compiler_get_decoration(cross->compiler, id, SpvDecorationDescriptorSet);
    uint32_t binding = spvc_compiler_get_decoration(cross->compiler, id, SpvDecorationBinding);
    for (uint32_t i = 0; i < module->interface.resources.count; i++) {
        const Resource *resource = &module->interface.resources.items[i];
        bool is_counter = resource->vulkan_counter_binding == binding;
        bool is_there = resource->vulkan_set == set && (resource->vulkan_binding == binding || is_counter);
        if (type == SPVC_RESOURCE_TYPE_PUSH_CONSTANT
                ? resource->is_push_constant && resource->is_used
                : is_there && !resource->is_push_constant &&
                      (resource->kind == RESOURCE_SAMPLER) ==
                          (type == SPVC_RESOURCE_TYPE_SEPARATE_SAMPLERS)) {
            vec_push(module->arena, &cross->variables,
                     {id, found->base_type_id, type, i, is_counter && !resource->is_push_constant});
            return;
        }
    }
}

static bool read_spirv(Cross *cross, spvc_backend backend) {
    const Bytes *binary = &cross->module->output;
    spvc_parsed_ir parsed;
    if (!cross_succeeded(cross, spvc_context_parse_spirv(cross->context, (const SpvId *)binary->items,
                                                         binary->count / sizeof(SpvId), &parsed)) ||
        !cross_succeeded(cross,
                         spvc_context_create_compiler(cross->context, backend, parsed,
                                                      SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &cross->compiler)) ||
        !cross_succeeded(cross, spvc_compiler_create_compiler_options(cross->compiler, &cross->options)) ||
        !cross_succeeded(cross, spvc_compiler_create_shader_resources(cross->compiler, &cross->resources)))
        return false;
    for (size_t i = 0; i < COUNT_OF(BOUND_TYPES); i++) {
        const spvc_reflected_resource *list = NULL;
        size_t count = 0;
        spvc_resources_get_resource_list_for_type(cross->resources, BOUND_TYPES[i], &list, &count);
        for (size_t j = 0; j < count; j++)
            add_variable(cross, &list[j], BOUND_TYPES[i]);
    }
    return true;
}

// SPIRV-Cross passes over what it does not know, and leaves a comment in its place.
static void take_text(Cross *cross, const char *text) {
    Module *module = cross->module;
    const char *gap = strstr(text, "// unimplemented");
    if (gap)
        report_error(module->diagnostics, cross->entry->location,
                     "this cannot be written in %s: SPIRV-Cross says '%.*s'", cross->language,
                     (int)strcspn(gap + strlen("// "), "\n"), gap + strlen("// "));
    module->output = (Bytes){0};
    bytes_append_text(module->arena, &module->output, text);
    module->required_features.count = module->baselines.count = 0;
}

static void refuse_vulkan_only(const Cross *cross) {
    Module *module = cross->module;
    ValueVec prints = calls_to(module, OP_PRINTF);
    if (prints.count)
        report_error_at(module, prints.items[0], "%s can print only with --print-buffer", cross->language);
    vec_each(resource, &module->interface.resources)
        if (resource->is_used && (resource->is_from_heap || resource->array_length == UNBOUNDED))
            report_error(module->diagnostics, resource->location,
                         "%s binds each resource to a slot, so '%s' needs a length", cross->language,
                         resource->name);
}

void cross_compile(Module *module, const CrossLanguage *language) {
    const Interface *interface = &module->interface;
    if (interface->entries.count != 1 || interface->is_library) {
        report_error(module->diagnostics, (Location){module->options->input}, "%s has no libraries",
                     language->name);
        return;
    }
    Cross cross = {module, interface->entries.items, language->name};
    if (!(language->stages >> cross.entry->stage & 1))
        report_error(module->diagnostics, cross.entry->location, "Kiln writes no '%s' stage in %s",
                     stage_name(cross.entry->stage), language->name);
    refuse_vulkan_only(&cross);
    if (module->diagnostics->error_count)
        return;
    if (spvc_context_create(&cross.context) != SPVC_SUCCESS)
        escape(ESCAPE_NO_MEMORY);
    const char *text = NULL;
    if (read_spirv(&cross, language->backend))
        language->prepare(&cross);
    if (!module->diagnostics->error_count &&
        cross_succeeded(&cross, spvc_compiler_install_compiler_options(cross.compiler, cross.options)) &&
        cross_succeeded(&cross, spvc_compiler_compile(cross.compiler, &text))) {
        take_text(&cross, text);
        language->describe(&cross);
    }
    spvc_context_destroy(cross.context);
}
